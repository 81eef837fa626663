name: sms

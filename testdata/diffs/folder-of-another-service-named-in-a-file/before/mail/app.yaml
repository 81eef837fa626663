name: mail

name: outbox

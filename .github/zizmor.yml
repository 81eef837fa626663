rules:
  unpinned-uses:
    config:
      policies:
        # The manual's placeholder has no commit to pin.
        "OWNER/tfmoved/*": ref-pin
        "*": hash-pin

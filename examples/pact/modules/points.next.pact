; The next version, with two mistakes on purpose: `mcp-pact diff` finds one and `mcp-pact scan` the other.

(namespace "shop")

(module points GOVERNANCE
  @doc "Loyalty points. The shop awards them, and customers give them to each other."

  (defschema account
    balance:integer
    tier:string
    guard:guard)

  (deftable accounts:{account})

  (defconst ADMIN:string "shop.admin")

  (defcap GOVERNANCE ()
    (enforce-guard ADMIN))

  (defcap AWARD (receiver:string amount:integer)
    @managed
    (enforce-guard ADMIN))

  (defcap GIVE (sender:string receiver:string amount:integer)
    @managed amount give-manager
    (enforce (!= sender receiver) "sender and receiver must differ")
    (enforce-guard (at "guard" (read accounts sender))))

  (defcap REDEEM (name:string amount:integer)
    @managed
    (enforce-guard (at "guard" (read accounts name))))

  (defun give-manager:integer (allowed:integer requested:integer)
    (enforce-positive requested)
    (enforce (<= requested allowed) "more than the signature allows")
    (- allowed requested))

  (defun enforce-positive:bool (amount:integer)
    (enforce (> amount 0) "amount must be positive"))

  (defun open-account:string (name:string guard:guard)
    (enforce (validate-principal guard name) "name must be the guard's principal")
    ; pact-scan: allow UNGUARDED_WRITE anyone may open an empty account
    (insert accounts name {"balance": 0, "tier": "basic", "guard": guard}))

  (defun get-balance:integer (name:string)
    (at "balance" (read accounts name)))

  (defun award:string (receiver:string amount:integer)
    (enforce-positive amount)
    (with-capability (AWARD receiver amount)
      (with-read accounts receiver {"balance" := balance}
        (update accounts receiver {"balance": (+ balance amount)}))))

  (defun give:string (sender:string receiver:string amount:integer)
    (enforce-positive amount)
    (with-capability (GIVE sender receiver amount)
      (with-read accounts sender {"balance" := balance}
        (enforce (>= balance amount) "not enough points")
        (update accounts sender {"balance": (- balance amount)}))
      (with-read accounts receiver {"balance" := balance}
        (update accounts receiver {"balance": (+ balance amount)}))))

  (defun redeem:string (name:string amount:integer)
    (enforce-positive amount)
    (with-capability (REDEEM name amount)
      (with-read accounts name {"balance" := balance}
        (>= balance amount)
        (update accounts name {"balance": (- balance amount)}))))
)

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "PREDICTABLE_RANDOMNESS",
    title: "Random number from public data",
    category: Category::Security,
    severity: Severity::Medium,
    severity_note: None,
    description: "`mod` of a hash of block data, or of `tx-hash`, is no random number: the sender \
        or a miner knows it beforehand or picks it, and can fail the transaction when \
        the draw is bad.",
    fix: "Use commit and reveal, or an oracle.",
    bad: "(defun draw () (mod (str-to-int 64 (tx-hash)) 100))",
    good: r#"(defun draw (secret commitment)
  (enforce (= commitment (hash secret)) "not the committed secret")
  (mod (str-to-int 64 (hash ["draw" secret])) 100))"#,
    check,
};

fn check(scan: &mut Scan) {
    let mut reported = None;
    for call in scan.unit.calls(&[Native::Mod]) {
        let owner = call.owner();
        if call
            .child(0)
            .is_some_and(|number| number.flow().has(Flow::PUBLIC_HASH))
            && reported.replace(owner) != Some(owner)
        {
            report!(
                scan,
                call.span(),
                "the sender or a miner can predict what `{}` draws",
                owner.name()
            );
        }
    }
}

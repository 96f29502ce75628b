//! What an outline says of a module and its functions.

use pact_lang::Source;
use pact_lang::outline::{ModuleOutline, outline};
use pact_lang::syntax::Storage;

fn outline_of(text: &str) -> ModuleOutline {
    let storage = Storage::default();
    outline(&Source::parse("m.pact", text, &storage)).remove(0)
}

#[test]
fn functions_show_their_writes_and_guards_through_callees() {
    let module = outline_of(
        "(module m GOV
           (defschema row owner:guard)
           (deftable rows:{row})
           (defcap GOV () (enforce-keyset 'admin))
           (defcap OWNER (k) (enforce-guard (at 'owner (read rows k))) (compose-capability (INNER)))
           (defcap INNER () true)
           (defun store (k g) (require-capability (INNER)) (write rows k {'owner: g}))
           (defun rotate (k g) (with-capability (OWNER k) (store k g)))
           (defun open (k g) (insert rows k {'owner: g}))
           (defun get (k) (read rows k))
           (defun pay (token:module{fungible-v2}) (token::transfer 'a 'b 1.0)))",
    );
    let functions = module.members.unwrap().functions;
    let account = functions.iter().map(|it| {
        let lists = [&it.writes, &it.acquires, &it.requires, &it.guards];
        let lists = lists.map(|list| list.join(" ")).join("|");
        format!("{} {lists}|{}", it.definition.name, it.may_do_more)
    });
    assert_eq!(
        account.collect::<Vec<_>>(),
        [
            "store rows||INNER||false",
            r#"rotate rows|OWNER INNER||(enforce-guard (at "owner" (read rows k)))|false"#,
            "open rows||||false",
            "get ||||false",
            "pay ||||true",
        ]
    );
}

#[test]
fn dependencies_are_the_other_modules_that_it_names() {
    let module = outline_of(
        "(namespace 'free)
         (module m 'admin
           (use util [f]) (implements api)
           (deftable t:{types.row})
           (defconst C coin.MINIMUM_PRECISION)
           (defun g (a:module{ns.policy}) (coin.details free.m.C) (m.h other.token m.C)))",
    );
    assert_eq!((&*module.name, module.kind), ("free.m", "module"));
    assert_eq!(module.implements, ["api"]);
    assert_eq!(
        module.dependencies,
        ["api", "coin", "types", "util", "ns.policy", "other.token"]
    );
}

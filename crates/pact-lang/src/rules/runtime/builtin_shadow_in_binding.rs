use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "BUILTIN_SHADOW_IN_BINDING",
    title: "Field bound to the name of a native",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: Some("Low when the name is not used as a value."),
    description: "A `:=` binds the name of a native. Pact loads the module without a word, but the \
        name still means the native, so the code gets a function where it expects the \
        field.",
    fix: "Bind the field to another name.",
    bad: r#"(defun next-round (game) (bind game {"round" := round} (+ round 1)))"#,
    good: r#"(defun next-round (game) (bind game {"round" := current} (+ current 1)))"#,
    check,
};

fn check(scan: &mut Scan) {
    for variable in scan.unit.variables().filter(|it| it.field().is_some()) {
        let name = variable.param().name;
        if variable.is_mistaken_for_native() {
            report!(
                scan,
                name.span,
                "each use of `{}` means the native, not this field",
                name.text
            );
        } else if Native::reserving(name.text).is_some() {
            report!(
                scan,
                name.span,
                "`{}` is the name of a native, so this field cannot be used",
                name.text
            )
            .severity(Severity::Low);
        }
    }
}

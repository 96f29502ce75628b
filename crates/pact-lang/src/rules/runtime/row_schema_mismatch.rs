use crate::rules::prelude::*;
use foldhash::HashMap;

pub const RULE: Rule = Rule {
    id: "ROW_SCHEMA_MISMATCH",
    title: "Row that does not fit its schema",
    category: Category::Runtime,
    severity: Severity::Critical,
    severity_note: None,
    description: "A row has a field that the schema lacks or a value of another type, or `insert` \
        or `write` leaves a field out. The write fails. `0` is not a decimal.",
    fix: "Make the row match the schema; use `update` to change only some fields.",
    bad: r#"(defun open (id guard) (insert accounts id {"balance": 0, "guard": guard}))"#,
    good: r#"(defun open (id guard) (insert accounts id {"balance": 0.0, "guard": guard}))"#,
    check,
};

/// How many missing fields are named.
const MAX_MISSING: usize = 8;

fn check(scan: &mut Scan) {
    for call in scan.unit.calls(Native::WRITES) {
        let Some(row) = call.child(2).filter(|row| row.op() == Op::Object) else {
            continue;
        };
        let Some(schema) = call.table().and_then(Member::schema) else {
            continue;
        };
        // Of a repeated key, the last value counts.
        let fields: HashMap<_, _> = row
            .fields()
            .map(|(key, value)| (key.raw, (key, value)))
            .collect();
        let name = schema.name();
        for &(key, value) in fields.values() {
            match schema
                .field(key.raw)
                .map(|field| field.ty.as_ref().map(Ty::of).zip(value.ty()))
            {
                None => report!(
                    scan,
                    key.span,
                    "the schema `{name}` has no field `{}`",
                    key.raw
                ),
                Some(Some((wanted, found))) if wanted != found => report!(
                    scan,
                    value.span(),
                    "`{}` is {wanted} in the schema `{name}`, and gets {found}",
                    key.raw
                ),
                Some(_) => continue,
            };
        }
        let missing = schema
            .params()
            .iter()
            .map(|it| it.name.text)
            .filter(|it| !fields.contains_key(it))
            .take(MAX_MISSING);
        if !call.is(Native::Update) && missing.clone().next().is_some() {
            report!(
                scan,
                row.span(),
                "this row lacks {} of the schema `{name}`",
                Names(missing)
            );
        }
    }
}

//! The places where Pact runs code read-only, for the rules about what may not happen there.

use super::prelude::*;
use crate::model::{Trail, Unit};
use crate::scan::Reported;

#[derive(Clone, Copy)]
pub enum Place {
    Enforce,
    EnforceOne,
    Try,
    Pure,
    UserGuard,
}

impl Place {
    /// The form, its argument that is read-only, and how a message calls that.
    fn form(self) -> (&'static [Native], usize, &'static str) {
        match self {
            Self::Enforce => (&[Native::Enforce], 0, "the condition of `enforce`"),
            Self::EnforceOne => (&[Native::EnforceOne], 1, "a branch of `enforce-one`"),
            Self::Try => (&[Native::Try], 1, "the body of `try`"),
            Self::Pure => (&[Native::Pure], 0, "`pure`"),
            Self::UserGuard => (&[Native::CreateUserGuard], 0, "a user guard"),
        }
    }
}

/// An effect in a read-only place.
pub struct Breach<'m> {
    place: Place,
    /// The call in `create-user-guard`, from which the trail is one step away.
    guard: Option<Node<'m>>,
    trail: Trail<'m>,
}

/// For each of `places` in the file, the first way in which it reaches `effect`.
pub fn breaches<'m>(
    unit: &'m Unit,
    places: &[Place],
    effect: Effect,
) -> impl Iterator<Item = Breach<'m>> {
    places.iter().flat_map(move |&place| {
        let (form, argument, _) = place.form();
        unit.calls(form).filter_map(move |call| {
            let code = call.child(argument)?;
            Some(match place {
                Place::UserGuard => Breach {
                    place,
                    guard: Some(code),
                    trail: code.member()?.trail(effect)?,
                },
                _ => Breach {
                    place,
                    guard: None,
                    trail: code.trail(effect)?,
                },
            })
        })
    })
}

impl Breach<'_> {
    pub fn report<'s>(&self, scan: &'s mut Scan, consequence: &str) -> Reported<'s> {
        let path: Vec<_> = self.guard.into_iter().chain(self.trail.path()).collect();
        let (span, (.., place)) = (
            self.guard.unwrap_or(self.trail.start).span(),
            self.place.form(),
        );
        report!(
            scan,
            span,
            "`{}` runs in {place}, {consequence}",
            self.trail.site.label()
        )
        .path(&path)
    }
}

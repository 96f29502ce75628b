//! Files, modules and definitions.

use super::{Expr, Ident, ModuleName, Name, Param, Span, Str, SyntaxError, Type};

/// The grammar to read a file with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A `.pact` file, or the code of a transaction.
    Pact,
    /// A `.repl` script, which may also hold `defun` and `defconst` outside a module.
    Repl,
}

/// A parsed source file.
#[derive(Clone, Debug)]
pub struct File<'s> {
    /// The text that all spans point into.
    pub source: &'s str,
    /// The grammar that it was read with.
    pub dialect: Dialect,
    /// The top-level forms that could be read.
    pub items: Vec<Item<'s>>,
    /// In source order. Empty exactly when Pact parses the file.
    pub errors: Vec<SyntaxError>,
    /// Each comment from its `;` up to the character that ends it. A CR does not end one.
    pub comments: Vec<Span>,
    /// Each double-quoted string, with its quotes, doc strings and `@model` included.
    pub strings: Vec<Span>,
}

impl<'s> File<'s> {
    /// The modules and interfaces, each with the namespace that the last literal
    /// `(namespace ...)` before it entered.
    pub fn modules(&self) -> impl Iterator<Item = (Option<&'s str>, &Module<'s>)> {
        self.items_in_namespaces()
            .filter_map(|(namespace, item)| match item {
                Item::Module(module) => Some((namespace, module)),
                _ => None,
            })
    }

    /// Each item with the namespace that it runs in: `None` for the root, or when the name is
    /// computed.
    pub fn items_in_namespaces(&self) -> impl Iterator<Item = (Option<&'s str>, &Item<'s>)> {
        self.items.iter().scan(None, |namespace, item| {
            if let Item::Expr(expr) = item {
                if let Some([name]) = expr.call_of("namespace") {
                    *namespace = match name.kind {
                        super::ExprKind::String(name) if !name.raw.is_empty() => Some(name.raw),
                        _ => None,
                    };
                } else if ["commit-tx", "rollback-tx"]
                    .iter()
                    .any(|end| expr.call_of(end).is_some())
                {
                    *namespace = None;
                }
            }
            Some((*namespace, item))
        })
    }
}

/// A top-level form.
#[derive(Clone, Debug)]
pub enum Item<'s> {
    /// A module or an interface.
    Module(Module<'s>),
    /// `(use ...)`
    Use(Use<'s>),
    /// A `defun` or `defconst` of a script.
    Def(Def<'s>),
    /// Anything else.
    Expr(Expr<'s>),
}

impl Item<'_> {
    /// All of the form.
    pub fn span(&self) -> Span {
        match self {
            Self::Module(module) => module.span,
            Self::Use(import) => import.span,
            Self::Def(def) => def.span,
            Self::Expr(expr) => expr.span,
        }
    }
}

/// A module or an interface.
#[derive(Clone, Debug)]
pub struct Module<'s> {
    /// Without a namespace; [`File::modules`] gives that.
    pub name: Ident<'s>,
    /// `None` for an interface.
    pub governance: Option<Governance<'s>>,
    /// Its `@doc` and `@model`.
    pub docs: Docs<'s>,
    /// Its `(use ...)` forms.
    pub uses: Vec<Use<'s>>,
    /// Its `(implements ...)` forms.
    pub implements: Vec<Implements<'s>>,
    /// The hashes in its `(bless ...)` forms.
    pub blessed: Vec<Str<'s>>,
    /// The definitions that could be read.
    pub defs: Vec<Def<'s>>,
    /// The names of the definitions that a syntax error kept out of `defs`.
    pub broken: Vec<Ident<'s>>,
    /// All of the form.
    pub span: Span,
}

impl Module<'_> {
    /// Whether it is declared with `interface`.
    pub fn is_interface(&self) -> bool {
        self.governance.is_none()
    }
}

/// Who may upgrade a module.
#[derive(Clone, Copy, Debug)]
pub enum Governance<'s> {
    /// The name of a keyset.
    Keyset(Str<'s>),
    /// The name of one of the module's capabilities.
    Capability(Ident<'s>),
}

/// Annotations that Pact does not run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Docs<'s> {
    /// The doc string, with or without `@doc`.
    pub doc: Option<Str<'s>>,
    /// `@model [...]`, whose grammar is checked and whose content is not kept.
    pub model: Option<Span>,
}

/// `(use module "hash" [names])`
#[derive(Clone, Debug)]
pub struct Use<'s> {
    /// What is imported from.
    pub module: ModuleName<'s>,
    /// The hash that the module must have.
    pub hash: Option<Str<'s>>,
    /// `None` imports every member.
    pub names: Option<Vec<Ident<'s>>>,
    /// All of the form.
    pub span: Span,
}

/// `(implements interface)`
#[derive(Clone, Copy, Debug)]
pub struct Implements<'s> {
    /// What is implemented.
    pub interface: ModuleName<'s>,
    /// All of the form.
    pub span: Span,
}

/// A member of a module or an interface.
#[derive(Clone, Debug)]
pub struct Def<'s> {
    /// Its name.
    pub name: Ident<'s>,
    /// Its `@doc` and `@model`.
    pub docs: Docs<'s>,
    /// What it defines.
    pub kind: DefKind<'s>,
    /// All of the form.
    pub span: Span,
}

/// The sorts of [`Def`]. In an interface, bodies and steps are empty.
#[derive(Clone, Debug)]
pub enum DefKind<'s> {
    /// `defun`
    Function {
        /// Parameters and result.
        signature: Signature<'s>,
        /// Its statements.
        body: &'s [Expr<'s>],
    },
    /// `defcap`
    Capability {
        /// Parameters and result.
        signature: Signature<'s>,
        /// `@event` or `@managed`.
        meta: Option<CapabilityMeta<'s>>,
        /// Its statements.
        body: &'s [Expr<'s>],
    },
    /// `defpact`
    Pact {
        /// Parameters and result.
        signature: Signature<'s>,
        /// Its steps.
        steps: Vec<Step<'s>>,
    },
    /// `defconst`
    Const {
        /// The type, if one is written.
        ty: Option<Type<'s>>,
        /// Computed once, when the module loads.
        value: Expr<'s>,
    },
    /// `defschema`
    Schema {
        /// Its fields.
        fields: &'s [Param<'s>],
    },
    /// `deftable`
    Table {
        /// The schema of its rows.
        schema: Name<'s>,
    },
}

impl<'s> Def<'s> {
    /// `defun`, `defcap`, ...
    pub fn keyword(&self) -> &'static str {
        match self.kind {
            DefKind::Function { .. } => "defun",
            DefKind::Capability { .. } => "defcap",
            DefKind::Pact { .. } => "defpact",
            DefKind::Const { .. } => "defconst",
            DefKind::Schema { .. } => "defschema",
            DefKind::Table { .. } => "deftable",
        }
    }

    /// The signature of a function, capability or pact.
    pub fn signature(&self) -> Option<&Signature<'s>> {
        match &self.kind {
            DefKind::Function { signature, .. }
            | DefKind::Capability { signature, .. }
            | DefKind::Pact { signature, .. } => Some(signature),
            _ => None,
        }
    }
}

/// What a definition takes and gives.
#[derive(Clone, Debug)]
pub struct Signature<'s> {
    /// Its parameters.
    pub params: &'s [Param<'s>],
    /// The type after its name.
    pub returns: Option<Type<'s>>,
}

/// What follows a capability's docs.
#[derive(Clone, Copy, Debug)]
pub enum CapabilityMeta<'s> {
    /// `@event`
    Event,
    /// `@managed` alone: the capability can be acquired once.
    ManagedOnce,
    /// `@managed param manager`
    Managed {
        /// The parameter that holds the amount.
        param: Ident<'s>,
        /// The function that draws it down.
        manager: Name<'s>,
    },
}

/// `step` or `step-with-rollback`.
#[derive(Clone, Debug)]
pub struct Step<'s> {
    /// Pact 4's private-pact entity, which Pact 5 parses and then refuses to load.
    pub entity: Option<Expr<'s>>,
    /// What the step runs.
    pub body: Expr<'s>,
    /// What undoes it.
    pub rollback: Option<Expr<'s>>,
    /// All of the form.
    pub span: Span,
}

//! A file with its names resolved and what each definition reaches worked out, once.
//!
//! [`lower`] flattens the syntax tree into nodes, in the order in which Pact evaluates them. Then
//! each definition is analysed after those that it uses: [`types`], [`flow`] and [`effects`] for
//! every node, and [`checks`] and [`actions`] for the whole. Rules read the result through the
//! handles [`Node`], [`Member`], [`Variable`] and [`Module`].

mod actions;
mod arena;
mod checks;
mod effects;
mod flow;
mod graph;
mod lower;
mod member;
mod natives;
mod node;
mod scope;
mod types;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::project::Source;
use crate::syntax::{self, Expr, ModuleName, Param, Str};
pub use actions::{Action, ActionKind};
pub use arena::{Arena, FileId, ImportId, MemberId, ModuleId, NodeId, VariableId};
pub use checks::{Caps, Checks};
pub use effects::{Effect, Effects, Trail};
pub use flow::Flow;
pub use graph::components;
pub use member::{Member, Module};
pub use natives::{Native, is_repl_native};
pub use node::{Node, Variable};
pub use types::Ty;

/// The model of one file.
pub struct Unit<'a> {
    pub source: &'a Source<'a>,
    pub file: FileId,
    imports: Arena<ImportId, Arc<Unit<'a>>>,
    modules: Arena<ModuleId, ModuleData<'a>>,
    members: Arena<MemberId, MemberData<'a>>,
    nodes: Arena<NodeId, NodeData<'a>>,
    variables: Arena<VariableId, VariableData<'a>>,
    /// The children of all nodes and the roots of all members, each list in one piece.
    lists: Vec<NodeId>,
    /// The first node of each group; `NodeData::next` chains the rest.
    groups: Arena<usize, Option<NodeId>>,
    fields: HashMap<(MemberId, &'a str), &'a Param<'a>>,
    /// The definitions that refer to each other in a circle.
    cycles: Vec<Vec<MemberId>>,
}

/// Something in this file, or in one that it imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link<I> {
    pub import: Option<ImportId>,
    pub id: I,
}

struct ModuleData<'a> {
    syntax: &'a syntax::Module<'a>,
    namespace: Option<&'a str>,
    members: Range<usize>,
    names: HashMap<&'a str, Target>,
    /// For an interface, the definitions that a module must match.
    duties: Vec<MemberId>,
    /// One for each `implements`.
    interfaces: Vec<Option<Link<ModuleId>>>,
    /// The capabilities that one of its definitions requires.
    required: Caps,
    /// The capabilities that one of its definitions makes a guard of.
    guarding: Caps,
}

/// A definition, or a top-level expression.
#[derive(Default)]
struct MemberData<'a> {
    syntax: Option<&'a syntax::Def<'a>>,
    module: Option<ModuleId>,
    roots: Range<usize>,
    nodes: Range<usize>,
    /// The schema of a table, or the manager of a capability.
    partner: Option<Target>,
    /// For a capability, itself.
    cap: Caps,
    summary: Summary,
}

/// What a caller needs to know of a definition.
#[derive(Default)]
struct Summary {
    ty: Option<Ty>,
    flow: Flow,
    effects: Effects,
    fails: bool,
    reached: Vec<effects::Reach>,
    /// For a capability, itself and those that it composes.
    grants: Caps,
    checks: Checks,
    actions: Vec<Action>,
}

struct NodeData<'a> {
    expr: &'a Expr<'a>,
    op: Op,
    usage: Usage,
    owner: MemberId,
    parent: Option<NodeId>,
    /// The nodes from `first` up to this one are its subtree.
    first: NodeId,
    children: Range<u32>,
    next: Option<NodeId>,
    ty: Option<Ty>,
    flow: Flow,
    /// Of the whole subtree.
    effects: Effects,
    fails: bool,
}

struct VariableData<'a> {
    param: &'a Param<'a>,
    origin: Origin<'a>,
    /// It hides a variable of the same name.
    rebinds: bool,
    /// It is named like a native, and that name is used as a value in its scope.
    mistaken: bool,
}

/// What a node does. Its children are in the order of evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Literal,
    List,
    Object,
    /// A name that is not at the head of a call.
    Name(Target),
    /// The children are the arguments.
    Call(Target),
    /// A call of something computed, which is the first child.
    Apply,
    /// The values of the binders, then the body.
    Let,
    Lambda,
    /// The children are the body.
    Binding,
    /// The test and the result of one case of `cond`.
    Clause,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Native(Native),
    /// `constantly`, a `CHARSET_` constant, or a native of the REPL.
    Builtin,
    Variable(VariableId),
    Member(Link<MemberId>),
    /// `variable::member`
    Dynamic(VariableId),
    /// A module, used as a value.
    Module,
    /// Something in a module that is out of sight, or in a definition that does not parse.
    Unseen,
    Unbound,
}

/// What becomes of a node's value. The last expression of a `let`, an `if` and the like inherits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Thrown away.
    Statement,
    /// Returned by the definition.
    Result,
    /// Needed as a plain value.
    Value,
    /// Applied by a native such as `map`.
    Function,
    /// Bound or passed on, so it may be a value or a function.
    Any,
    /// The call inside `create-user-guard`, which runs only when the guard is enforced.
    Deferred,
}

/// Where a variable gets its value.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// The parameter at this position of the definition.
    Parameter(usize),
    /// This value in a `let`.
    Let(NodeId),
    /// This key of this binding.
    Field(NodeId, &'a Str<'a>),
    /// A parameter of this lambda.
    Lambda(NodeId),
}

/// The sorts of node, besides calls of one native, that can be listed without a search.
#[derive(Clone, Copy)]
pub enum Group {
    /// Calls and mentions of definitions.
    Members,
    Variables,
    /// Mentions of natives that are not calls, and everything that is `Target::Builtin`.
    Builtins,
    /// Names that are unbound or unseen.
    Unresolved,
    Dynamic,
    Objects,
    Bindings,
    Rest,
}

impl Op {
    fn group(self) -> usize {
        let group = match self {
            Self::Call(Target::Native(native)) => return native as usize,
            Self::Call(target) | Self::Name(target) => match target {
                Target::Member(_) => Group::Members,
                Target::Variable(_) => Group::Variables,
                Target::Native(_) | Target::Builtin => Group::Builtins,
                Target::Unbound | Target::Unseen => Group::Unresolved,
                Target::Dynamic(_) => Group::Dynamic,
                Target::Module => Group::Rest,
            },
            Self::Object => Group::Objects,
            Self::Binding => Group::Bindings,
            _ => Group::Rest,
        };
        Native::COUNT + group as usize
    }
}

impl<'a> Unit<'a> {
    /// `links` says which module of which import each name that the file lacks stands for.
    pub fn new(
        source: &'a Source<'a>,
        file: FileId,
        imports: Arena<ImportId, Arc<Unit<'a>>>,
        links: &HashMap<ModuleName<'a>, Link<ModuleId>>,
    ) -> Self {
        let mut unit = Self {
            source,
            file,
            imports,
            modules: Arena::with_capacity(1),
            members: Arena::with_capacity(0),
            nodes: Arena::with_capacity(source.syntax().source.len() / 8),
            variables: Arena::with_capacity(0),
            lists: Vec::new(),
            groups: (0..=Op::Literal.group()).map(|_| None).collect(),
            fields: HashMap::default(),
            cycles: Vec::new(),
        };
        lower::lower(&mut unit, links);
        for id in unit.nodes.ids().rev() {
            let node = &mut unit.nodes[id];
            node.next = unit.groups[node.op.group()].replace(id);
        }
        for id in unit.callees_first() {
            unit.analyse(id);
        }
        unit.note_capability_uses();
        unit
    }

    /// Orders the members so that each comes after those that it uses, and notes the cycles.
    fn callees_first(&mut self) -> Vec<MemberId> {
        let uses = |index: usize| {
            self.member(index.into())
                .nodes()
                .filter_map(|node| match node.target()? {
                    Target::Member(Link { import: None, id }) => Some(usize::from(id)),
                    _ => None,
                })
        };
        let mut order = Vec::with_capacity(self.members.len());
        let mut cycles = Vec::new();
        components(self.members.len(), uses, |component| {
            let members = component.iter().map(|&index| MemberId::from(index));
            order.extend(members.clone());
            if !matches!(*component, [only] if uses(only).all(|used| used != only)) {
                cycles.push(members.collect());
            }
        });
        self.cycles = cycles;
        order
    }

    fn analyse(&mut self, id: MemberId) {
        let mut reached = effects::Collector::default();
        for node_id in self.members[id].nodes.clone().map(NodeId::from) {
            let node = self.node(node_id);

            let (effects, fails) = if node.is_plain() {
                (Effects::NONE, false)
            } else {
                (reached.visit(node), effects::fails(node))
            };
            let facts = (types::infer(node), flow::infer(node), effects, fails);
            let data = &mut self.nodes[node_id];
            (data.ty, data.flow, data.effects, data.fails) = facts;
        }
        let member = self.member(id);
        let (checks, actions) = actions::collect(member);
        let summary = Summary {
            ty: types::of_member(member),
            flow: member.result().map(Node::flow).unwrap_or_default(),
            effects: member
                .roots()
                .fold(Effects::NONE, |all, root| all | root.effects()),
            fails: member.roots().any(Node::always_fails),
            reached: reached.finish(),
            grants: checks::grants(member),
            checks,
            actions,
        };
        self.members[id].summary = summary;
    }

    fn note_capability_uses(&mut self) {
        use Native::{CreateCapabilityGuard, CreateCapabilityPactGuard, RequireCapability};
        let uses: Vec<_> = self
            .calls(&[
                RequireCapability,
                CreateCapabilityGuard,
                CreateCapabilityPactGuard,
            ])
            .filter_map(|call| {
                let cap = call
                    .capability()
                    .filter(|cap| cap.is_beside(call.owner()))?;
                Some((
                    cap.data().module?,
                    cap.data().cap,
                    call.is(RequireCapability),
                ))
            })
            .collect();
        for (module, cap, is_required) in uses {
            let module = &mut self.modules[module];
            *(if is_required {
                &mut module.required
            } else {
                &mut module.guarding
            }) |= cap;
        }
    }

    fn unit_of(&self, import: Option<ImportId>) -> &Self {
        import.map_or(self, |import| &self.imports[import])
    }

    fn chain(&self, group: usize) -> impl Iterator<Item = Node<'_>> {
        std::iter::successors(self.groups[group], |&id| self.nodes[id].next).map(|id| self.node(id))
    }

    /// The calls of each of `natives`.
    pub fn calls(&self, natives: &[Native]) -> impl Iterator<Item = Node<'_>> {
        natives
            .iter()
            .flat_map(|&native| self.chain(native as usize))
    }

    /// The calls of all natives and special forms.
    pub fn native_calls(&self) -> impl Iterator<Item = Node<'_>> {
        (0..Native::COUNT).flat_map(|group| self.chain(group))
    }

    pub fn group(&self, group: Group) -> impl Iterator<Item = Node<'_>> {
        self.chain(Native::COUNT + group as usize)
    }

    pub fn cycles(&self) -> impl Iterator<Item = Vec<Member<'_>>> {
        self.cycles
            .iter()
            .map(|cycle| cycle.iter().map(|&id| self.member(id)).collect())
    }
}

//! What a value is made from.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use super::{Native, Node, Op, Origin, Target, Variable};
use crate::syntax::ExprKind;

/// A set of sources: parameters of the enclosing definition, and things in the environment.
/// A value made from none is fixed by the module's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flow(u32);

/// Later parameters count as unknown.
const TRACKED_PARAMETERS: usize = 20;

impl Flow {
    pub const NONE: Self = Self(0);
    pub const PARAMETERS: Self = Self((1 << TRACKED_PARAMETERS) - 1);
    /// A row of a table. The key that it was read under does not count as a source.
    pub const STORED: Self = Self(1 << 20);
    /// Something that this analysis cannot follow.
    pub const UNKNOWN: Self = Self(1 << 21);
    /// The data of the transaction.
    pub const MESSAGE: Self = Self(1 << 22);
    /// The code of the transaction, as a gas station sees it.
    pub const EXEC_CODE: Self = Self(1 << 23);
    /// All of `(chain-data)`, before a field is taken.
    pub const CHAIN_DATA: Self = Self(1 << 24);
    /// The time, height or hash of a block.
    pub const BLOCK: Self = Self(1 << 25);
    pub const SENDER: Self = Self(1 << 26);
    pub const GAS_PRICE: Self = Self(1 << 27);
    pub const TX_HASH: Self = Self(1 << 28);
    pub const PACT_ID: Self = Self(1 << 29);
    /// A hash of block data, or the hash of the transaction.
    pub const PUBLIC_HASH: Self = Self(1 << 30);
    /// A row whose key the caller may choose. It comes with [`STORED`](Self::STORED).
    pub const CHOSEN_ROW: Self = Self(1 << 31);
    /// What the caller of a public function chooses.
    pub const CALLER: Self = Self(Self::PARAMETERS.0 | Self::MESSAGE.0);
    /// What the caller cannot simply choose.
    pub const STATE: Self = Self(Self::STORED.0 | Self::UNKNOWN.0);

    pub fn parameter(index: usize) -> Self {
        if index < TRACKED_PARAMETERS {
            Self(1 << index)
        } else {
            Self::UNKNOWN
        }
    }

    /// Whether the two have a source in common.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the caller chooses the value, with no state mixed in.
    pub fn is_callers(self) -> bool {
        self.has(Self::CALLER) && !self.has(Self::STATE)
    }

    /// The positions of the parameters among the sources.
    pub fn parameters(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0 & Self::PARAMETERS.0;
        std::iter::from_fn(move || {
            let index = (rest != 0).then_some(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(index)
        })
    }

    /// Restates a callee's flow in the terms of the definition that holds `call`.
    pub fn through(self, call: Node) -> Self {
        let argument = |index| call.child(index).map_or_else(|| supplied(call), Node::flow);
        self.parameters()
            .fold(self.without(Self::PARAMETERS), |flow, index| {
                flow | argument(index)
            })
    }

    pub(super) fn of_children(node: Node) -> Self {
        node.children()
            .fold(Self::NONE, |flow, child| flow | child.flow())
    }

    /// The flow of the field `key` of an object with this flow.
    fn field(self, key: &str) -> Self {
        let mut flow = self.without(Self::CHAIN_DATA);
        if self.has(Self::CHAIN_DATA) {
            flow |= match key {
                "block-time" | "block-height" | "prev-block-hash" => Self::BLOCK,
                "sender" => Self::SENDER,
                "gas-price" => Self::GAS_PRICE,
                _ => Self::NONE,
            };
        }
        if self.has(Self::MESSAGE) && key == "exec-code" {
            flow |= Self::EXEC_CODE;
        }
        flow
    }
}

impl BitOr for Flow {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Flow {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Flow {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

pub(super) fn infer(node: Node) -> Flow {
    match node.op() {
        Op::Literal | Op::Name(Target::Native(_) | Target::Builtin | Target::Module) => Flow::NONE,
        Op::Name(Target::Variable(_)) => node
            .variable()
            .map_or(Flow::NONE, |it| of_variable(node, it)),
        Op::Call(Target::Native(native)) => of_call(node, native),
        Op::Call(Target::Member(_)) | Op::Name(Target::Member(_)) => match node.member() {
            Some(callee) if callee.is_function() => callee.data().summary.flow.through(node),
            // A constant was computed at deployment, whatever it read then.
            _ => Flow::of_children(node),
        },
        Op::Call(Target::Builtin) | Op::List | Op::Object | Op::Clause => Flow::of_children(node),
        Op::Call(_) | Op::Name(_) | Op::Apply => Flow::UNKNOWN | Flow::of_children(node),
        Op::Let | Op::Lambda | Op::Binding => node.last_child().map_or(Flow::NONE, Node::flow),
    }
}

/// What a native such as `map` hands to `function`: unknown, but made from its other arguments.
fn supplied(function: Node) -> Flow {
    let others = function
        .parent()
        .into_iter()
        .flat_map(|call| call.children().take(3));
    let variables = others.filter(|other| matches!(other.op(), Op::Name(Target::Variable(_))));
    variables
        .filter_map(|it| it.parameter())
        .fold(Flow::UNKNOWN, |flow, it| flow | Flow::parameter(it))
}

pub(super) fn of_variable(node: Node, variable: Variable) -> Flow {
    match variable.origin() {
        Origin::Parameter(index) => Flow::parameter(index),
        Origin::Let(value) => node.unit.node(value).flow(),
        Origin::Lambda(lambda) => supplied(node.unit.node(lambda)),
        Origin::Field(..) => match variable
            .field()
            .map(|(call, key)| (call, call.native(), key))
        {
            Some((call, Some(Native::WithRead | Native::WithDefaultRead), _)) => of_row(call),
            Some((call, Some(Native::Bind), key)) => call
                .child(0)
                .map_or(Flow::UNKNOWN, |object| object.flow().field(key.raw)),
            _ => Flow::UNKNOWN,
        },
    }
}

fn of_row(read: Node) -> Flow {
    let is_chosen = read.child(1).is_some_and(|key| {
        key.flow()
            .has(Flow::CALLER | Flow::CHOSEN_ROW | Flow::SENDER)
    });
    if is_chosen {
        Flow::STORED | Flow::CHOSEN_ROW
    } else {
        Flow::STORED
    }
}

fn of_call(call: Node, native: Native) -> Flow {
    let arguments = Flow::of_children(call);
    let key = || match call.child(0).map(|key| &key.constant().expr().kind) {
        Some(ExprKind::String(key)) => Some(key.raw),
        _ => None,
    };
    match native {
        Native::Read => of_row(call),
        Native::Select | Native::Keys | Native::FoldDb => Flow::STORED,
        Native::DescribeNamespace | Native::DescribeModule | Native::DescribeKeyset => Flow::STORED,
        Native::VerifySpv => Flow::UNKNOWN,
        Native::ChainData => Flow::CHAIN_DATA,
        Native::TxHash => Flow::TX_HASH | Flow::PUBLIC_HASH,
        Native::PactId => Flow::PACT_ID,
        Native::ReadMsg => Flow::MESSAGE.field(key().unwrap_or_default()),
        Native::ReadKeyset | Native::ReadString | Native::ReadInteger | Native::ReadDecimal => {
            Flow::MESSAGE
        }
        Native::At => key().map_or(arguments, |key| arguments.field(key)),
        Native::Hash if arguments.has(Flow::BLOCK | Flow::CHAIN_DATA) => {
            arguments | Flow::PUBLIC_HASH
        }
        // Whatever the arguments, the module decides what satisfies such a guard.
        Native::CreateCapabilityGuard
        | Native::CreateCapabilityPactGuard
        | Native::CreateModuleGuard
        | Native::CreatePactGuard
        | Native::CreateUserGuard => Flow::UNKNOWN,
        _ => call.tail().map_or(arguments, Node::flow),
    }
}

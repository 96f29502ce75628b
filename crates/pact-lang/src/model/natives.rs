//! The names that Pact defines itself.

use std::ops::RangeInclusive;

use super::Ty;

const MANY: usize = usize::MAX;

macro_rules! natives {
    ($($variant:ident $name:literal $least:literal..=$most:tt $(-> $ty:ident)?,)*) => {
        /// A core native, or a special form from `And` on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Native { $($variant),* }

        impl Native {
            pub const COUNT: usize = [$($name),*].len();

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// How many arguments a full application has. A binding and its body count as one.
            pub fn arity(self) -> RangeInclusive<usize> {
                match self { $(Self::$variant => $least..=$most),* }
            }

            /// The type of a full application, where the arguments do not decide it.
            pub(super) fn result(self) -> Option<Ty> {
                match self { $(Self::$variant => None$(.or(Some(Ty::$ty)))?),* }
            }
        }
    };
}

natives! {
    NotEqual "!=" 2..=2 -> Bool,
    BitAnd "&" 2..=2 -> Integer,
    Multiply "*" 2..=2,
    Add "+" 2..=2,
    Subtract "-" 1..=2,
    Divide "/" 2..=2,
    Less "<" 2..=2 -> Bool,
    LessOrEqual "<=" 2..=2 -> Bool,
    Equal "=" 2..=2 -> Bool,
    Greater ">" 2..=2 -> Bool,
    GreaterOrEqual ">=" 2..=2 -> Bool,
    Power "^" 2..=2,
    Abs "abs" 1..=1,
    AcquireModuleAdmin "acquire-module-admin" 1..=1,
    AddTime "add-time" 2..=2 -> Time,
    AndPredicate "and?" 3..=3 -> Bool,
    At "at" 2..=2,
    Base64Decode "base64-decode" 1..=1 -> String,
    Base64Encode "base64-encode" 1..=1 -> String,
    Bind "bind" 2..=2,
    Ceiling "ceiling" 1..=2,
    ChainData "chain-data" 0..=0 -> Object,
    Compose "compose" 3..=3,
    ComposeCapability "compose-capability" 1..=1 -> Bool,
    Concat "concat" 1..=1 -> String,
    Cond "cond" 1..=MANY,
    Contains "contains" 2..=2 -> Bool,
    Continue "continue" 1..=1,
    CreateCapabilityGuard "create-capability-guard" 1..=1 -> Guard,
    CreateCapabilityPactGuard "create-capability-pact-guard" 1..=1 -> Guard,
    CreateModuleGuard "create-module-guard" 1..=1 -> Guard,
    CreatePactGuard "create-pact-guard" 1..=1 -> Guard,
    CreatePrincipal "create-principal" 1..=1 -> String,
    CreateTable "create-table" 1..=1 -> String,
    Days "days" 1..=1 -> Decimal,
    Dec "dec" 1..=1 -> Decimal,
    DefineKeyset "define-keyset" 1..=2,
    DefineNamespace "define-namespace" 3..=3,
    DescribeKeyset "describe-keyset" 1..=1,
    DescribeModule "describe-module" 1..=1,
    DescribeNamespace "describe-namespace" 1..=1,
    DescribeTable "describe-table" 1..=1,
    DiffTime "diff-time" 2..=2 -> Decimal,
    Distinct "distinct" 1..=1 -> List,
    Drop "drop" 2..=2,
    EmitEvent "emit-event" 1..=1 -> Bool,
    EnforceGuard "enforce-guard" 1..=1 -> Bool,
    EnforceKeyset "enforce-keyset" 1..=1 -> Bool,
    EnforceVerifier "enforce-verifier" 1..=1 -> Bool,
    Enumerate "enumerate" 2..=3 -> List,
    Exp "exp" 1..=1,
    Filter "filter" 2..=2 -> List,
    Floor "floor" 1..=2,
    Fold "fold" 3..=3,
    FoldDb "fold-db" 3..=3 -> List,
    Format "format" 2..=2 -> String,
    FormatTime "format-time" 2..=2 -> String,
    Hash "hash" 1..=1 -> String,
    HashKeccak256 "hash-keccak256" 1..=1 -> String,
    HashPoseidon "hash-poseidon" 1..=MANY -> Integer,
    Hours "hours" 1..=1 -> Decimal,
    HyperlaneDecodeTokenMessage "hyperlane-decode-token-message" 1..=1,
    HyperlaneEncodeTokenMessage "hyperlane-encode-token-message" 1..=1,
    HyperlaneMessageId "hyperlane-message-id" 1..=1,
    Identity "identity" 1..=1,
    Insert "insert" 3..=3 -> String,
    InstallCapability "install-capability" 1..=1 -> String,
    IntToStr "int-to-str" 2..=2 -> String,
    IsCharset "is-charset" 2..=2 -> Bool,
    IsPrincipal "is-principal" 1..=1 -> Bool,
    Keys "keys" 1..=1 -> List,
    KeysetRefGuard "keyset-ref-guard" 1..=1 -> Guard,
    Length "length" 1..=1 -> Integer,
    ListModules "list-modules" 0..=0 -> List,
    Ln "ln" 1..=1,
    Log "log" 2..=2,
    MakeList "make-list" 2..=2 -> List,
    Map "map" 2..=2 -> List,
    Minutes "minutes" 1..=1 -> Decimal,
    Mod "mod" 2..=2 -> Integer,
    Namespace "namespace" 1..=1,
    Negate "negate" 1..=1,
    Not "not" 1..=1 -> Bool,
    NotPredicate "not?" 2..=2 -> Bool,
    OrPredicate "or?" 3..=3 -> Bool,
    PactId "pact-id" 0..=0 -> String,
    PairingCheck "pairing-check" 2..=2 -> Bool,
    ParseTime "parse-time" 2..=2 -> Time,
    PointAdd "point-add" 3..=3,
    PoseidonHashHackAChain "poseidon-hash-hack-a-chain" 1..=MANY -> Integer,
    Read "read" 2..=3 -> Object,
    ReadDecimal "read-decimal" 1..=1 -> Decimal,
    ReadInteger "read-integer" 1..=1 -> Integer,
    ReadKeyset "read-keyset" 1..=1 -> Guard,
    ReadMsg "read-msg" 0..=1,
    ReadString "read-string" 1..=1 -> String,
    Remove "remove" 2..=2 -> Object,
    RequireCapability "require-capability" 1..=1 -> Bool,
    Resume "resume" 1..=1,
    Reverse "reverse" 1..=1,
    Round "round" 1..=2,
    ScalarMult "scalar-mult" 3..=3,
    Select "select" 2..=3 -> List,
    Shift "shift" 2..=2 -> Integer,
    Show "show" 1..=1 -> String,
    Sort "sort" 1..=2 -> List,
    Sqrt "sqrt" 1..=1,
    StaticRedeploy "static-redeploy" 1..=1,
    StrToInt "str-to-int" 1..=2 -> Integer,
    StrToList "str-to-list" 1..=1 -> List,
    Take "take" 2..=2,
    Time "time" 1..=1 -> Time,
    TxHash "tx-hash" 0..=0 -> String,
    Typeof "typeof" 1..=1 -> String,
    TypeofPrincipal "typeof-principal" 1..=1 -> String,
    Update "update" 3..=3 -> String,
    ValidatePrincipal "validate-principal" 2..=2 -> Bool,
    VerifySpv "verify-spv" 2..=2,
    Where "where" 3..=3 -> Bool,
    WithDefaultRead "with-default-read" 4..=4,
    WithRead "with-read" 3..=3,
    Write "write" 3..=3 -> String,
    Xor "xor" 2..=2 -> Integer,
    Yield "yield" 1..=2 -> Object,
    Zip "zip" 3..=3 -> List,
    BitOr "|" 2..=2 -> Integer,
    BitNot "~" 1..=1 -> Integer,
    And "and" 2..=2 -> Bool,
    Or "or" 2..=2 -> Bool,
    If "if" 3..=3,
    Enforce "enforce" 2..=2 -> Bool,
    EnforceOne "enforce-one" 2..=2 -> Bool,
    WithCapability "with-capability" 2..=MANY,
    Suspend "suspend" 1..=1,
    Try "try" 2..=2,
    Do "do" 1..=MANY,
    CreateUserGuard "create-user-guard" 1..=1 -> Guard,
    Error "error" 1..=1,
    Pure "pure" 1..=1,
}

impl Native {
    pub const WRITES: &[Self] = &[Self::Insert, Self::Update, Self::Write];
    pub const ORDERINGS: &[Self] = &[
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];
    pub const ROUNDINGS: &[Self] = &[Self::Round, Self::Floor, Self::Ceiling];
    /// Those that take a table and then a row key.
    pub const KEYED: &[Self] = &[
        Self::Insert,
        Self::Update,
        Self::Write,
        Self::Read,
        Self::WithRead,
        Self::WithDefaultRead,
    ];

    /// A special form has its meaning only at the head of a call, and reserves no name.
    pub fn is_special_form(self) -> bool {
        self as usize >= Self::And as usize
    }

    /// Whether Pact counts its arguments as it loads the code, and not when the call runs.
    pub fn is_checked_at_load(self) -> bool {
        (self.is_special_form() || self == Self::Cond)
            && !matches!(self, Self::And | Self::Or | Self::Enforce)
    }

    /// The native that wins over any definition or variable called `name`.
    pub fn reserving(name: &str) -> Option<Self> {
        Self::named(name).filter(|native| !native.is_special_form())
    }

    /// Whether the argument at `index`, of `count`, is a function that the native applies.
    pub(super) fn applies(self, index: usize, count: usize) -> bool {
        match self {
            Self::Map | Self::Filter | Self::Fold | Self::Zip | Self::NotPredicate => index == 0,
            Self::Compose | Self::AndPredicate | Self::OrPredicate => index < 2,
            Self::Where | Self::Bind => index == 1,
            Self::Select => index > 0 && index + 1 == count,
            Self::FoldDb => index > 0,
            Self::WithRead | Self::WithDefaultRead | Self::Resume => {
                index + 1 == *self.arity().end()
            }
            _ => false,
        }
    }
}

/// Whether only the REPL defines `name`.
pub fn is_repl_native(name: &str) -> bool {
    matches!(
        name,
        "begin-tx"
            | "commit-tx"
            | "continue-pact"
            | "enforce-pact-version"
            | "env-chain-data"
            | "env-data"
            | "env-enable-repl-natives"
            | "env-events"
            | "env-exec-config"
            | "env-gas"
            | "env-gaslimit"
            | "env-gaslog"
            | "env-gasmodel"
            | "env-hash"
            | "env-keys"
            | "env-milligas"
            | "env-module-admin"
            | "env-namespace-policy"
            | "env-set-debug-flag"
            | "env-set-milligas"
            | "env-sigs"
            | "env-stackframe"
            | "env-verifiers"
            | "expect"
            | "expect-failure"
            | "expect-that"
            | "load"
            | "pact-state"
            | "pact-version"
            | "print"
            | "rollback-tx"
            | "sig-keyset"
            | "test-capability"
            | "typecheck"
    )
}

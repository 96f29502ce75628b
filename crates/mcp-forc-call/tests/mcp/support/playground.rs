//! The contract in `examples/fuel`, in Fuel assembly under ABI encoding 1, and a proxy for it.
//! All jumps are relative, so the code also runs when a proxy or a loader has loaded it.

use fuel_abi_types::error_codes::{FAILED_REQUIRE_SIGNAL, FAILED_TRANSFER_TO_ADDRESS_SIGNAL};
use fuel_vm::fuel_asm::{GTFArgs, Instruction, RegId, op};
use fuel_vm::fuel_crypto::Hasher;
use fuels::core::codec::encode_fn_selector;

type Code = Vec<Instruction>;

const SELECTOR: u8 = 0x10;
const ARGUMENTS: u8 = 0x11;
/// 128 bytes to build values in.
const OUT: u8 = 0x12;
/// 32 zero bytes: the counter's slot, and the sub id of the asset.
const ZEROS: u8 = 0x13;
const NAME: u8 = 0x14;
const A: u8 = 0x15;
const B: u8 = 0x16;
const C: u8 = 0x17;
/// Belongs to the helpers below.
const TEMP: u8 = 0x18;
const LENGTH: u8 = 0x19;
const ZERO: u8 = RegId::ZERO.to_u8();
const ONE: u8 = RegId::ONE.to_u8();

const ERROR: &str = "enum PlaygroundError";
/// A `panic` with error code 1, reached through the panicking call 1.
const GAVE_UP: u64 = 1 << 63 | 1 << 55 | 1;

/// Joins instructions and pieces of code.
macro_rules! code {
    ($($piece:expr),* $(,)?) => { [$(Piece::from($piece).0),*].concat() };
}

struct Piece(Code);

impl From<Instruction> for Piece {
    fn from(instruction: Instruction) -> Self {
        Self(vec![instruction])
    }
}

impl From<Code> for Piece {
    fn from(code: Code) -> Self {
        Self(code)
    }
}

pub fn bytecode() -> Vec<u8> {
    let entry = code![
        op::lw(SELECTOR, RegId::FP, 73),
        op::lw(ARGUMENTS, RegId::FP, 74),
        op::move_(OUT, RegId::SP),
        op::cfei(160),
        op::addi(ZEROS, OUT, 128),
        op::mcli(ZEROS, 32),
        op::lw(A, SELECTOR, 1),
        op::srli(A, A, 32),
        constant(B, u32::from_be_bytes(*b"echo").into()),
        if_equal(A, B, echo()),
        // A function is known by the first word of its selector's hash.
        op::lw(A, SELECTOR, 0),
        op::addi(A, A, 8),
        op::s256(OUT, SELECTOR, A),
        op::lw(NAME, OUT, 0),
    ];
    let dispatch = functions().into_iter().flat_map(|(name, body)| {
        code![
            constant(A, first_word_of_hash(encode_fn_selector(name))),
            if_equal(NAME, A, body)
        ]
    });
    entry
        .into_iter()
        .chain(dispatch)
        .chain(revert(123))
        .collect()
}

/// Runs the code of `target` on its own storage, as an SRC-14 proxy does.
pub fn proxy(target: [u8; 32]) -> Vec<u8> {
    let code = [
        op::addi(A, RegId::PC, 7 * 4),
        op::move_(B, RegId::SP),
        op::csiz(C, A),
        op::ldc(A, ZERO, C, 0),
        op::sub(B, B, RegId::IS),
        op::divi(B, B, 4),
        op::jmp(B),
    ];
    [code.into_iter().collect(), target.to_vec()].concat()
}

fn functions() -> Vec<(&'static str, Code)> {
    let count = |into| op::srw(into, TEMP, ZEROS, 0);
    let text = u64::from_be_bytes(*b"mismatch");
    vec![
        ("count", code![count(A), give(A)]),
        (
            "increment",
            code![
                argument(A, 0),
                count(B),
                op::add(B, A, B),
                op::sww(ZEROS, TEMP, B),
                log("struct Incremented", &[A, B]),
                give(B)
            ],
        ),
        (
            "expect_count",
            code![
                argument(A, 0),
                count(B),
                if_equal(A, B, give_nothing()),
                op::movi(A, 8),
                constant(B, text),
                log("str", &[A, B]),
                revert(FAILED_REQUIRE_SIGNAL),
            ],
        ),
        (
            "stamp",
            code![
                op::bhei(A),
                op::time(A, A),
                op::sb(ZEROS, ONE, 31),
                op::sww(ZEROS, TEMP, A),
                give_nothing()
            ],
        ),
        ("deposit", give(RegId::BAL.to_u8())),
        ("withdraw", withdraw()),
        (
            "mint",
            code![argument(A, 0), op::mint(A, ZEROS), give_nothing()],
        ),
        (
            "burn",
            code![argument(A, 0), op::burn(A, ZEROS), give_nothing()],
        ),
        (
            "notify",
            code![
                op::addi(A, ARGUMENTS, 32),
                op::movi(B, 8),
                op::smo(ARGUMENTS, A, B, ZERO),
                give_nothing()
            ],
        ),
        (
            "check",
            code![
                argument(A, 0),
                log("u64", &[A]),
                op::movi(B, 100),
                op::gt(B, A, B),
                if_equal(B, ZERO, give(A)),
                log(ERROR, &[ZERO, A]),
                revert(FAILED_REQUIRE_SIGNAL),
            ],
        ),
        ("give_up", code![log(ERROR, &[ONE]), revert(GAVE_UP)]),
        (
            "divide",
            code![argument(A, 0), argument(B, 1), op::div(A, A, B), give(A)],
        ),
        ("relay", relay()),
        (
            "sender",
            code![
                op::movi(A, 0),
                forever(code![
                    op::gtf_args(B, A, GTFArgs::InputType),
                    if_equal(
                        B,
                        ZERO,
                        code![
                            op::gtf_args(B, A, GTFArgs::InputCoinOwner),
                            op::movi(C, 32),
                            op::retd(B, C)
                        ]
                    ),
                    op::addi(A, A, 1),
                ]),
            ],
        ),
        ("height", code![op::bhei(A), give(A)]),
        (
            "stray",
            code![log("a type that no ABI has", &[ONE]), give_nothing()],
        ),
        ("spin", forever(code![op::noop()])),
    ]
}

/// The length of the arguments is not passed. Those of a script's call end where its data ends.
fn echo() -> Code {
    code![
        op::gtf_args(A, ZERO, GTFArgs::ScriptData),
        op::gtf_args(B, ZERO, GTFArgs::ScriptDataLength),
        op::add(A, A, B),
        op::sub(A, A, ARGUMENTS),
        op::retd(ARGUMENTS, A),
    ]
}

/// Looks for an unused variable output, as Sway's standard library does.
fn withdraw() -> Code {
    let pay = code![
        op::addi(B, ARGUMENTS, 32),
        argument(C, 8),
        op::tro(ARGUMENTS, A, C, B),
        give_nothing()
    ];
    let pay_if_unused = code![
        op::gtf_args(B, A, GTFArgs::TxOutputAtIndex),
        op::lw(B, B, 5),
        if_equal(B, ZERO, pay)
    ];
    code![
        op::movi(A, 0),
        forever(code![
            op::gtf_args(B, ZERO, GTFArgs::TxOutputsCount),
            if_equal(A, B, revert(FAILED_TRANSFER_TO_ADDRESS_SIGNAL)),
            op::gtf_args(B, A, GTFArgs::OutputType),
            op::movi(C, 3),
            if_equal(B, C, pay_if_unused),
            op::addi(A, A, 1),
        ]),
    ]
}

/// A `String` is encoded as a selector is, so all that follows `method` becomes its arguments.
/// They are copied to the heap, where compiled code would put them.
fn relay() -> Code {
    code![
        op::movi(A, 512),
        op::aloc(A),
        op::mcpi(RegId::HP, ARGUMENTS, 256),
        op::mcpi(OUT, RegId::HP, 32),
        op::addi(A, RegId::HP, 32),
        op::sw(OUT, A, 4),
        op::lw(B, A, 0),
        op::add(A, A, B),
        op::addi(A, A, 8),
        op::sw(OUT, A, 5),
        op::call(OUT, ZERO, ZEROS, RegId::CGAS),
        op::retd(RegId::RET, RegId::RETL),
    ]
}

fn argument(into: u8, word: u16) -> Instruction {
    op::lw(into, ARGUMENTS, word)
}

fn give(register: u8) -> Code {
    code![words(&[register]), op::retd(OUT, LENGTH)]
}

fn give_nothing() -> Code {
    code![op::retd(OUT, ZERO)]
}

/// A log's id is the first word of the hash of its type's name.
fn log(type_name: &str, registers: &[u8]) -> Code {
    code![
        words(registers),
        constant(TEMP, first_word_of_hash(type_name)),
        op::logd(ZERO, TEMP, OUT, LENGTH)
    ]
}

fn words(registers: &[u8]) -> Code {
    let stores = registers
        .iter()
        .zip(0..)
        .map(|(&register, word)| op::sw(OUT, register, word));
    stores
        .chain([op::movi(LENGTH, 8 * registers.len() as u32)])
        .collect()
}

fn revert(code: u64) -> Code {
    code![constant(TEMP, code), op::rvrt(TEMP)]
}

fn constant(into: u8, value: u64) -> Code {
    let twelve_bits = |shift: u64| {
        [
            op::slli(into, into, 12),
            op::ori(into, into, (value >> shift) as u16 & 0xfff),
        ]
    };
    code![
        op::movi(into, (value >> 48) as u32),
        [36, 24, 12, 0].map(twelve_bits).concat()
    ]
}

fn if_equal(a: u8, b: u8, body: Code) -> Code {
    code![
        op::xor(TEMP, a, b),
        op::jnzf(TEMP, ZERO, body.len() as u16),
        body
    ]
}

fn forever(body: Code) -> Code {
    let back = body.len() as u32 - 1;
    code![body, op::jmpb(ZERO, back)]
}

fn first_word_of_hash(bytes: impl AsRef<[u8]>) -> u64 {
    u64::from_be_bytes(Hasher::hash(bytes)[..8].try_into().unwrap())
}

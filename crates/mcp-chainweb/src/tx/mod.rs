//! Commands, and the transactions that carry them. Nothing here needs a node.

mod command;
mod signature;
mod unique_keys;
mod warnings;

use mcp_shared::{ToolError, sanitize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::{
    command::{Capability, Command, Continuation, Meta, Payload, Signer},
    signature::Verdict,
    warnings::warnings,
};
use crate::{Result, ids::Hash};

/// The node reads no longer request.
const MOST_COMMAND_BYTES: usize = 2 << 20;
const MOST_SIGNERS: usize = 100;

/// A command as the very text that was hashed. It is never parsed and written again.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct UnsignedTx {
    /// The command's JSON text, exactly as hashed.
    pub cmd: String,
    /// Its hash, which is also the request key.
    pub hash: Hash,
}

impl UnsignedTx {
    /// Writes the command so that the sanitizer finds nothing in it to change.
    pub fn new(command: &Command) -> Self {
        let cmd = sanitize::text(&json!(command).to_string()).into_owned();
        Self {
            hash: Hash::of(&cmd),
            cmd,
        }
    }

    /// The request body for a dry run, which never carries a signature.
    pub fn without_signatures(&self) -> Value {
        json!({"cmd": self.cmd, "hash": self.hash, "sigs": []})
    }
}

/// One entry of `sigs`. Wallets write a missing signature as `null`, or leave out its `sig`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(description = "{\"sig\": text}")]
pub struct Signature(Option<String>);

impl TryFrom<Value> for Signature {
    type Error = &'static str;

    fn try_from(entry: Value) -> Result<Self, Self::Error> {
        let sig = match &entry {
            Value::Object(fields)
                if fields.keys().all(|name| name == "sig" || name == "pubKey") =>
            {
                fields.get("sig")
            }
            other => Some(other),
        };
        match sig {
            None | Some(Value::Null) => Ok(Self(None)),
            Some(Value::String(sig)) => Ok(Self(Some(sig.clone()))),
            Some(_) => Err("a signature is {\"sig\": text}, or null where it is missing"),
        }
    }
}

/// A transaction from outside, with its command read.
pub struct Transaction {
    /// With the hash that `cmd` really has.
    pub unsigned: UnsignedTx,
    pub command: Command,
    claimed_hash: Option<Hash>,
    pub sigs: Vec<Signature>,
}

impl Transaction {
    pub fn read(cmd: String, claimed_hash: Option<Hash>, sigs: Vec<Signature>) -> Result<Self> {
        if cmd.len() > MOST_COMMAND_BYTES {
            return Err(ToolError::new(
                "TX_TOO_LARGE",
                "`cmd` is over the 2 MiB that a node reads",
            ));
        }
        let command = Command::parse(&cmd).map_err(|cause| {
            ToolError::new(
                "INVALID_COMMAND",
                format!("`cmd` is not a Pact command: {cause}"),
            )
        })?;
        if command.signers.len() > MOST_SIGNERS {
            let message =
                format!("`cmd` has more than the {MOST_SIGNERS} signers that a node allows");
            return Err(ToolError::new("INVALID_COMMAND", message));
        }
        let unsigned = UnsignedTx {
            hash: Hash::of(&cmd),
            cmd,
        };
        Ok(Self {
            unsigned,
            command,
            claimed_hash,
            sigs,
        })
    }

    pub fn hash_matches(&self) -> bool {
        self.claimed_hash
            .is_none_or(|claimed| claimed == self.unsigned.hash)
    }

    /// One for each signer.
    pub fn verdicts(&self) -> impl Iterator<Item = (&Signer, Verdict)> {
        self.command
            .signers
            .iter()
            .enumerate()
            .map(|(index, signer)| {
                let sig = self.sigs.get(index).and_then(|sig| sig.0.as_deref());
                (signer, signature::verify(signer, sig, self.unsigned.hash))
            })
    }

    /// The request body that submits it, once its hash and signatures are found right.
    pub fn with_signatures(&self) -> Result<Value> {
        if !self.hash_matches() {
            let message = format!(
                "`hash` is not the hash of `cmd`, which is {}",
                self.unsigned.hash
            );
            return Err(ToolError::new("HASH_MISMATCH", message)
                .hint("`cmd` was changed after it was hashed. Pass it on exactly, white space and escapes included."));
        }
        let refuse = |message| {
            Err(ToolError::new("SIGNATURE_INVALID", message).hint(
                "`sigs[i]` must be the signature of `signers[i]` over the 32 bytes of this hash.",
            ))
        };
        for (index, (signer, verdict)) in self.verdicts().enumerate() {
            let problem = match verdict {
                Verdict::Missing => "missing",
                Verdict::Invalid => "invalid",
                Verdict::Valid | Verdict::UnknownScheme => continue,
            };
            return refuse(format!(
                "signature {index}, of key {}, is {problem}",
                signer.pub_key
            ));
        }
        let (signers, sigs) = (self.command.signers.len(), self.sigs.len());
        if sigs > signers {
            return refuse(format!(
                "there are {sigs} signature(s) for {signers} signer(s)"
            ));
        }
        let sigs: Vec<Value> = self.sigs.iter().map(|sig| json!({"sig": sig.0})).collect();
        Ok(json!({"cmd": self.unsigned.cmd, "hash": self.unsigned.hash, "sigs": sigs}))
    }
}

//! The node's receipts, which are the only source of what a trace says happened.

use fuel_vm::fuel_tx::{ContractIdExt, Receipt};
use serde_json::{Map, Value};

use super::event::{Event, Id, Word};
use super::invocation::Invocations;
use crate::abi::Abis;
use crate::ids::{self, to_hex};

/// One decoded event for each receipt.
pub fn events(receipts: &[Receipt], invocations: &Invocations, abis: &Abis) -> Vec<Event> {
    let events = receipts
        .iter()
        .enumerate()
        .map(|(index, receipt)| event(index, receipt, invocations));
    let mut events: Vec<_> = events.collect();
    super::decode(&mut events, abis);
    events
}

fn event(index: usize, receipt: &Receipt, invocations: &Invocations) -> Event {
    let data = || to_hex(receipt.data().unwrap_or_default());
    match *receipt {
        Receipt::Call {
            to,
            amount,
            asset_id,
            gas,
            ..
        } => {
            let invocation = invocations.get(&index);
            Event::Call {
                index,
                method: invocation.map(|it| it.method.clone()),
                arguments: invocation.and_then(|it| it.arguments.clone()),
                raw_arguments: invocation.and_then(|it| it.raw_arguments.clone()),
                to: Id(*to),
                amount: Word(amount),
                asset_id: (amount > 0).then_some(Id(*asset_id)),
                gas,
            }
        }
        Receipt::Return { id, val, .. } => Event::Return {
            index,
            id: Id(*id),
            val: Word(val),
        },
        Receipt::ReturnData { id, .. } => Event::ReturnData {
            index,
            id: Id(*id),
            data: data().into(),
            raw: true,
        },
        Receipt::Panic {
            id,
            reason,
            contract_id,
            ..
        } => Event::Panic {
            index,
            id: Id(*id),
            reason: format!("{:?}", reason.reason()),
            contract_id: contract_id.map(|id| Id(*id)),
        },
        Receipt::Revert { id, ra, .. } => Event::Revert {
            index,
            id: Id(*id),
            ra: Word(ra),
            revert_info: None,
        },
        Receipt::Log {
            id, ra, rb, rc, rd, ..
        } => Event::Log {
            index,
            id: Id(*id),
            ra: Word(ra),
            rb: Word(rb),
            rc: Word(rc),
            rd: Word(rd),
        },
        Receipt::LogData { id, rb, len, .. } => Event::LogData {
            index,
            id: Id(*id),
            log_id: Some(Word(rb)),
            type_name: None,
            value: data().into(),
            len,
            raw: true,
        },
        Receipt::Transfer {
            id,
            to,
            amount,
            asset_id,
            ..
        } => Event::Transfer {
            index,
            id: Id(*id),
            to: Id(*to),
            amount: Word(amount),
            asset_id: Id(*asset_id),
        },
        Receipt::TransferOut {
            id,
            to,
            amount,
            asset_id,
            ..
        } => Event::Transfer {
            index,
            id: Id(*id),
            to: Id(*to),
            amount: Word(amount),
            asset_id: Id(*asset_id),
        },
        Receipt::ScriptResult { result, gas_used } => Event::ScriptResult {
            index,
            result: serde_json::to_value(result).unwrap_or_default(),
            gas_used,
        },
        Receipt::MessageOut {
            sender,
            recipient,
            amount,
            nonce,
            digest,
            ..
        } => Event::MessageOut {
            index,
            sender: Id(*sender),
            recipient: Id(*recipient),
            nonce: to_hex(nonce).into(),
            digest: to_hex(digest),
            amount: Word(amount),
            data: Some(data()),
        },
        Receipt::Mint {
            sub_id,
            contract_id,
            val,
            ..
        } => Event::Mint {
            index,
            contract_id: Id(*contract_id),
            asset_id: Id(*contract_id.asset_id(&sub_id)),
            val: Word(val),
        },
        Receipt::Burn {
            sub_id,
            contract_id,
            val,
            ..
        } => Event::Burn {
            index,
            contract_id: Id(*contract_id),
            asset_id: Id(*contract_id.asset_id(&sub_id)),
            val: Word(val),
        },
    }
}

/// What the first contract that the script called gave back.
pub fn returned(receipts: &[Receipt]) -> Option<Returned<'_>> {
    let mut depth = 0usize;
    for receipt in receipts {
        match (receipt, depth) {
            (Receipt::Call { .. }, _) => depth += 1,
            (Receipt::Return { val, .. }, 1) => return Some(Returned::Register(*val)),
            (Receipt::ReturnData { .. }, 1) => return receipt.data().map(Returned::Data),
            (Receipt::Return { .. } | Receipt::ReturnData { .. }, 2..) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A contract returns either bytes or one register.
pub enum Returned<'a> {
    Data(&'a [u8]),
    Register(u64),
}

/// Whether two runs made the same calls, logs, transfers and returns, whatever gas they had.
pub fn same_course(one: &[Receipt], other: &[Receipt]) -> bool {
    fn course(receipt: &Receipt) -> impl PartialEq {
        let parties = (
            receipt.id(),
            receipt.to(),
            receipt.to_address(),
            receipt.asset_id(),
        );
        (
            std::mem::discriminant(receipt),
            parties,
            receipt.amount(),
            receipt.val(),
            receipt.digest(),
        )
    }
    one.iter().map(course).eq(other.iter().map(course))
}

/// A receipt in the node's layout, with words as decimal strings and bytes as 0x hex.
pub fn receipt_json(receipt: &Receipt) -> Map<String, Value> {
    let Ok(Value::Object(mut json)) = serde_json::to_value(receipt) else {
        return Map::new();
    };
    for (name, field) in json.values_mut().filter_map(Value::as_object_mut).flatten() {
        *field = match (name.as_str(), &*field, receipt.reason()) {
            ("data", ..) => receipt.data().map(to_hex).into(),
            ("reason", _, Some(reason)) => format!("{:?}", reason.reason()).into(),
            (_, Value::Number(word), _) => word.to_string().into(),
            (_, Value::String(id), _) if ids::parse_id::<[u8; 32]>(id).is_ok() => {
                format!("0x{id}").into()
            }
            _ => continue,
        };
    }
    json
}

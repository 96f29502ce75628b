//! The node's endpoints.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::{Map, Value, json};

use super::{
    Reply, Request, State,
    chain::{CHAINS, DISTANCE},
    contracts::{Run, unrun},
    hash,
    validation::Tx,
};

/// A 200 with JSON, or a 400 with plain text.
type Answer = Result<Value, String>;

pub fn answer(state: &mut State, request: &Request) -> Reply {
    let content_type = request
        .headers
        .get("content-type")
        .map_or("", String::as_str);
    let reply = if request.method == "POST" && !content_type.starts_with("application/json") {
        Reply::bytes(415, Vec::new())
    } else if request.body.len() > 2 << 20 {
        Reply::text(413, "Request body too large to be processed.")
    } else {
        route(state, request).unwrap_or(Reply::bytes(404, Vec::new()))
    };
    reply
        .header("X-Server-Timestamp", state.clock())
        .header("X-Chainweb-Node-Version", "3.2")
}

fn route(state: &mut State, request: &Request) -> Option<Reply> {
    let path: Vec<&str> = request
        .path
        .strip_prefix(state.prefix)?
        .split('/')
        .skip(1)
        .collect();
    let (id, rest) = match (request.method.as_str(), path.as_slice()) {
        ("GET", ["info"]) => return Some(Reply::json(200, info(state))),
        (_, ["chainweb", "0.0", network, ..]) if *network != state.network => return None,
        ("GET", ["chainweb", "0.0", _, "cut"]) => return Some(Reply::json(200, cut(state))),
        (_, ["chainweb", "0.0", _, "chain", id, rest @ ..]) => {
            (id.parse::<usize>().ok().filter(|&id| id < CHAINS)?, rest)
        }
        _ => return None,
    };
    let blocks = &state.chains[id].blocks;
    let unknown = |key| {
        Some(Reply::json(
            404,
            json!({"reason": "key not found", "key": key}),
        ))
    };
    let answer = match (request.method.as_str(), rest) {
        ("GET", ["header", wanted]) => {
            match blocks.iter().position(|block| block.hash == *wanted) {
                Some(height) => Ok(header(state, request, id, height)),
                None => return unknown(wanted),
            }
        }
        ("POST", ["header", "branch"]) => {
            let top = blocks
                .iter()
                .position(|block| request.json()["upper"][0] == block.hash)?;
            let heights = request.number("minheight").unwrap_or(0)
                ..=request.number("maxheight").unwrap_or(top).min(top);
            let items: Vec<Value> = heights
                .rev()
                .map(|height| header(state, request, id, height))
                .collect();
            Ok(json!({"limit": items.len(), "items": items, "next": null}))
        }
        ("GET", ["payload", wanted, "outputs"]) => {
            match blocks.iter().find(|block| hash(&block.hash) == *wanted) {
                Some(block) => {
                    let pairs: Vec<_> = block
                        .transactions
                        .iter()
                        .map(|(tx, result)| [encode(tx), encode(result)])
                        .collect();
                    Ok(
                        json!({"transactions": pairs, "minerData": "e30", "coinbase": "e30", "payloadHash": wanted}),
                    )
                }
                None => return unknown(wanted),
            }
        }
        ("POST", ["pact", "api", "v1", "local"]) => local(state, id, request),
        ("POST", ["pact", "api", "v1", "send"]) => send(state, id, &request.json()),
        ("POST", ["pact", "api", "v1", "poll"]) => poll(state, id, request),
        ("POST", ["pact", "spv"]) => spv(state, id, &request.json()),
        ("POST", ["mempool", "member"]) if state.serves_mempool => {
            let waits = |key: &Value| state.chains[id].mempool.iter().any(|tx| key == tx.key());
            Ok(request.json().as_array()?.iter().map(waits).collect())
        }
        _ => return None,
    };
    Some(answer.map_or_else(
        |text| Reply::text(400, text),
        |value| Reply::json(200, value),
    ))
}

fn encode(value: &Value) -> String {
    URL_SAFE_NO_PAD.encode(value.to_string())
}

fn info(state: &State) -> Value {
    let unsorted: Vec<String> = (0..CHAINS)
        .map(|index| ((index * 7 + 12) % CHAINS).to_string())
        .collect();
    json!({
        "nodeVersion": state.network, "nodePackageVersion": "3.2", "nodeApiVersion": "0.0",
        "nodeChains": unsorted, "nodeNumberOfChains": CHAINS, "nodeGraphHistory": [], "nodeBlockDelay": 30_000_000,
    })
}

fn cut(state: &State) -> Value {
    let tips = state.chains.iter().enumerate();
    let hashes: Map<_, _> = tips
        .map(|(id, chain)| {
            (
                id.to_string(),
                json!({"height": chain.height(), "hash": chain.tip().hash}),
            )
        })
        .collect();
    let height: usize = state.chains.iter().map(|chain| chain.height()).sum();
    json!({"hashes": hashes, "origin": null, "weight": hash("weight"), "height": height, "instance": state.network, "id": hash("cut")})
}

fn header(state: &State, request: &Request, id: usize, height: usize) -> Value {
    let header = state.header(id, height);
    let as_object = request
        .headers
        .get("accept")
        .is_some_and(|accept| accept.contains("blockheader-encoding=object"));
    if as_object {
        header
    } else {
        encode(&header).into()
    }
}

fn local(state: &State, id: usize, request: &Request) -> Answer {
    let flag = |name, default| {
        request
            .query
            .get(name)
            .map_or(default, |text| text == "true")
    };
    let (tx, verify) = (
        Tx::read(&request.json())?,
        flag("signatureVerification", true),
    );
    let refuse = |faults: &[&str]| Err(format!("Metadata validation failed: {}", json!(faults)));
    if !verify && !tx.hash_is_right() {
        return Err(format!(
            "Validation failed: Hash Mismatch, received {}",
            tx.key()
        ));
    } else if let Some(error) = tx.syntax_error() {
        return Ok(unrun(tx.key(), tx.meta("gasLimit"), "SyntaxError", &error));
    } else if !tx.hash_is_right() {
        return refuse(&["The hash of the payload was invalid."]);
    } else if let Some(fault) = tx.signature_fault().filter(|_| verify) {
        return refuse(&[&fault]);
    }
    let height = state.chains[id]
        .height()
        .saturating_sub(request.number("rewindDepth").unwrap_or(0));
    let parent = &state.chains[id].blocks[height];
    let mut world = parent.world.clone();
    let run = Run::new(state, id, &tx, &mut world);
    let place = json!({
        "publicMeta": tx.command["meta"], "blockTime": parent.seconds * 1_000_000,
        "prevBlockHash": parent.hash, "blockHeight": height + 1,
    });
    let placed = |mut result: Value| {
        if !result["logs"].is_null() {
            result["metaData"] = place;
        }
        result
    };
    if !flag("preflight", false) {
        return Ok(placed(run.local()));
    }
    match tx.preflight_faults(state, id, parent.seconds).as_slice() {
        [] => Ok(json!({"preflightResult": placed(run.transaction()), "preflightWarnings": []})),
        faults => refuse(faults),
    }
}

fn send(state: &mut State, id: usize, body: &Value) -> Answer {
    let batch = body["cmds"]
        .as_array()
        .filter(|batch| !batch.is_empty())
        .ok_or("Error in $.cmds: parsing NonEmpty failed")?;
    let batch: Vec<Tx> = batch.iter().map(Tx::read).collect::<Result<_, _>>()?;
    for (index, tx) in batch.iter().enumerate() {
        if let Some(reason) = tx.send_fault(state, id) {
            let key = tx.key();
            return Err(format!(
                "One or more transactions were invalid: Transaction {key:?} at index {index} failed with: {reason}"
            ));
        }
    }
    let answer = json!({"requestKeys": batch.iter().map(Tx::key).collect::<Vec<_>>()});
    let mempool = &mut state.chains[id].mempool;
    mempool.retain(|waiting| batch.iter().all(|tx| tx.key() != waiting.key()));
    mempool.extend(batch);
    if state.auto_mine {
        state.mine(DISTANCE + 1);
    }
    Ok(answer)
}

fn poll(state: &State, id: usize, request: &Request) -> Answer {
    let (chain, body, mut results) = (&state.chains[id], request.json(), Map::new());
    let keys = body["requestKeys"]
        .as_array()
        .filter(|keys| !keys.is_empty())
        .ok_or("Error in $.requestKeys")?;
    for key in keys.iter().flat_map(Value::as_str) {
        if URL_SAFE_NO_PAD
            .decode(key)
            .map_or(true, |bytes| bytes.len() != 32)
        {
            return Err(format!(
                "Request Key {key} has incorrect hash of length {}",
                key.len()
            ));
        }
        let depth = request.number("confirmationDepth").unwrap_or(0);
        if let Some((height, result)) = chain
            .find(key)
            .filter(|(height, _)| height + depth <= chain.height())
        {
            let (block, mut result) = (&chain.blocks[height], result.clone());
            result["metaData"] = json!({
                "blockHeight": height, "blockTime": block.seconds * 1_000_000,
                "blockHash": block.hash, "prevBlockHash": chain.blocks[height - 1].hash,
            });
            results.insert(key.into(), result);
        } else if chain.badlisted.iter().any(|listed| listed == key) {
            let message = "Transaction is badlisted because it previously failed to validate.";
            results.insert(key.into(), unrun(key, 0, "TxFailure", message));
        }
    }
    Ok(results.into())
}

fn spv(state: &State, id: usize, body: &Value) -> Answer {
    let key = body["requestKey"]
        .as_str()
        .ok_or("Error in $: key \"requestKey\" not found")?;
    let target = body["targetChainId"]
        .as_str()
        .and_then(|target| target.parse::<usize>().ok());
    let target = target.ok_or("Error in $.targetChainId: parsing Text failed")?;
    let (height, result) = state.chains[id]
        .find(key)
        .ok_or(format!("Transaction hash not found: {key:?}"))?;
    match state.chains[target].height() {
        tip if tip >= height + DISTANCE => {
            Ok(encode(&json!({"chain": target, "object": "AAAA", "subject": {"input": result}, "algorithm": "SHA512t_256"})).into())
        }
        tip if tip == height => Err("SPV target not reachable: target chain not reachable. Chainweb instance is too young".into()),
        _ => Err("SPV target not reachable: Target of SPV proof can't be reached from the source transaction".into()),
    }
}

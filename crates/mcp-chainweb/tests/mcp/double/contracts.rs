//! A model of the coin contract and of a few natives, with the messages of real Pact 5.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bigdecimal::BigDecimal;
use pact_lang::syntax::{Dialect, Expr, ExprKind, Item, Name, Storage, parse};
use serde_json::{Value, json};

use super::{
    State, hash,
    validation::Tx,
    world::{Outcome, STATION, World, decimal},
};

/// The result of a command that never ran.
pub fn unrun(key: &str, gas: i64, kind: &str, message: &str) -> Value {
    let error = json!({"callStack": [], "type": kind, "message": format!("{message:.256}"), "info": "<toplevel>:0"});
    json!({
        "gas": gas, "result": {"status": "failure", "error": error}, "reqKey": key,
        "logs": null, "metaData": null, "continuation": null, "txId": null,
    })
}

pub struct Run<'a> {
    state: &'a State,
    chain: usize,
    tx: &'a Tx,
    world: &'a mut World,
    is_local: bool,
    gas: i64,
    events: Vec<Value>,
    continuation: Value,
}

impl<'a> Run<'a> {
    pub fn new(state: &'a State, chain: usize, tx: &'a Tx, world: &'a mut World) -> Self {
        Self {
            state,
            chain,
            tx,
            world,
            is_local: false,
            gas: 5,
            events: Vec::new(),
            continuation: Value::Null,
        }
    }

    pub fn local(mut self) -> Value {
        self.is_local = true;
        self.finish()
    }

    pub fn transaction(mut self) -> Value {
        match self.buy_gas() {
            Ok(()) => self.finish(),
            Err(message) => unrun(
                self.tx.key(),
                self.tx.meta("gasLimit"),
                "EvalError",
                &message,
            ),
        }
    }

    /// Checks the purchase. The model charges no fees.
    pub fn buy_gas(&mut self) -> Result<(), String> {
        let (tx, limit) = (self.tx, self.tx.meta("gasLimit"));
        self.gas += tx.json["cmd"].as_str().unwrap().len() as i64 / 100;
        if self.gas > limit {
            return Err(format!(
                "{:?} Failed to purchas gas: tx too big for gas limit",
                tx.key()
            ));
        }
        let sender = tx.command["meta"]["sender"].as_str().unwrap();
        let bought = self.world.account("coin", sender).and_then(|payer| {
            if sender != STATION {
                self.enforce(&payer["guard"], &json!({"name": "coin.GAS", "args": []}))?;
            } else if limit > 850 {
                return Err("Gas Limit must be smaller than or equal to 850".into());
            } else if tx.price() > "1e-8".parse::<BigDecimal>().unwrap() {
                return Err("Gas Price must be smaller than or equal to 0.00000001".into());
            }
            if decimal(&payer["balance"]) < tx.price() * limit {
                Err("Insufficient funds".into())
            } else {
                Ok(())
            }
        });
        bought.map_err(|cause| format!("{:?} Failed to buy gas: {cause}", tx.key()))
    }

    fn finish(mut self) -> Value {
        let (before, tx, limit) = (self.world.clone(), self.tx, self.tx.meta("gasLimit"));
        let outcome = match tx.command["payload"]["exec"]["code"].as_str() {
            Some(code) => self.execute(code),
            None => self.resume(&tx.command["payload"]["cont"]),
        };
        let over = format!("Gas limit ({limit}) exceeded: {}", self.gas);
        let mut result = match outcome.and_then(|data| {
            if self.gas > limit {
                Err(over)
            } else {
                Ok(data)
            }
        }) {
            Ok(data) => json!({
                "gas": self.gas, "result": {"status": "success", "data": data}, "reqKey": tx.key(),
                "metaData": null, "continuation": self.continuation, "txId": null,
            }),
            Err(message) => {
                (*self.world, self.events) = (before, Vec::new());
                unrun(tx.key(), limit, "TxFailure", &message)
            }
        };
        result["logs"] = hash("logs").into();
        if !self.events.is_empty() {
            result["events"] = self.events.into();
        }
        result
    }

    fn execute(&mut self, code: &str) -> Outcome {
        let storage = Storage::default();
        if let Some((_, scripted)) = self
            .state
            .scripts
            .iter()
            .find(|(start, _)| code.starts_with(*start))
        {
            return scripted.clone();
        }
        let (file, mut last) = (parse(code, Dialect::Pact, &storage), Value::Null);
        if let Some([table]) = file.expressions().find_map(|expr| expr.call_of("keys")) {
            return self.page_of_keys(&table.to_string());
        }
        for (namespace, item) in file.items_in_namespaces() {
            last = match item {
                Item::Expr(expr) => self.value(expr)?,
                Item::Module(module) => {
                    let (name, source) = (module.name.text, module.span.text(code));
                    let name =
                        namespace.map_or(name.into(), |namespace| format!("{namespace}.{name}"));
                    self.gas += 5000;
                    self.world.modules.insert(name.clone(), source.into());
                    format!("Loaded module {name}, hash {}", hash(source)).into()
                }
                _ => Value::Null,
            };
        }
        Ok(last)
    }

    fn page_of_keys(&mut self, table: &str) -> Outcome {
        self.only_local("Module admin is necessary for operation")?;
        self.gas += 40_000;
        let number = |name| {
            self.tx.command["payload"]["exec"]["data"][name]["int"]
                .as_u64()
                .unwrap() as usize
        };
        let keys = self.world.table(table)?.keys();
        let page: Vec<_> = keys
            .clone()
            .skip(number("offset"))
            .take(number("limit"))
            .collect();
        Ok(json!({"total": {"int": keys.len()}, "page": page}))
    }

    fn value(&mut self, expr: &Expr<'_>) -> Outcome {
        let (head, args) = match &expr.kind {
            ExprKind::Call { head, args } => (head, args),
            ExprKind::String(text) => return Ok(json!(text.value())),
            ExprKind::Integer(digits) => return Ok(json!({"int": digits.parse::<i64>().unwrap()})),
            ExprKind::Decimal { .. } => return Ok(json!({"decimal": expr.to_string()})),
            _ => return Ok(expr.to_string().into()),
        };
        let args: Vec<Value> = args
            .iter()
            .map(|argument| self.value(argument))
            .collect::<Result<_, _>>()?;
        let text = |index: usize| args[index].as_str().unwrap();
        match head.kind {
            ExprKind::Name(Name::Qualified { module, member }) => {
                self.token_call(&module.to_string(), member, &args)
            }
            ExprKind::Name(Name::Bare(native)) => match native {
                "+" => Ok(
                    json!({"int": args.iter().map(|term| term["int"].as_i64().unwrap()).sum::<i64>()}),
                ),
                "=" => Ok(json!(args[0] == args[1])),
                "at" => Ok(args[1][text(0)].clone()),
                "read-msg" | "read-string" | "read-decimal" | "read-keyset" => {
                    let found = self.tx.command["payload"]["exec"]["data"].get(text(0));
                    found.cloned().ok_or(format!(
                        "{native} failed. Invalid format or missing key in environment."
                    ))
                }
                "read" => self
                    .only_local("Module admin is necessary for operation")
                    .and_then(|()| self.world.row(text(0), text(1))),
                "enforce" => Err(text(1).into()),
                "namespace" | "create-table" => Ok("done".into()),
                "list-modules" | "describe-module" => {
                    self.only_local("Operation only permitted in local execution mode:")?;
                    args.first()
                        .map_or(Ok(self.world.modules.keys().cloned().collect()), |_| {
                            self.describe(text(0))
                        })
                }
                _ => Err(format!("the double does not model {native}")),
            },
            _ => Err(format!("the double does not model {head}")),
        }
    }

    fn describe(&self, name: &str) -> Outcome {
        let storage = Storage::default();
        let source = self.world.source(name)?;
        let mut description =
            json!({"name": name, "hash": hash(source), "tx_hash": hash(name), "code": source});
        let file = parse(source, Dialect::Pact, &storage);
        if let Some((_, module)) = file.modules().find(|(_, module)| !module.is_interface()) {
            description["interfaces"] = module
                .implements
                .iter()
                .map(|it| it.interface.to_string())
                .collect();
        }
        Ok(description)
    }

    fn token_call(&mut self, token: &str, function: &str, args: &[Value]) -> Outcome {
        if !self.world.modules.contains_key(token) {
            return Err(format!("Module {token} has no such member: {function}"));
        }
        let (from, sender) = (
            &args[0],
            self.world.account(token, args[0].as_str().unwrap())?,
        );
        let (name, amount, params) = match (function, args) {
            ("details", [_]) => {
                return Ok(
                    json!({"account": from, "balance": sender["balance"], "guard": sender["guard"]}),
                );
            }
            ("transfer", [_, to, amount]) | ("transfer-create", [_, to, _, amount]) => {
                ("TRANSFER", amount, json!([from, to, amount]))
            }
            ("transfer-crosschain", [_, to, _, target, amount]) => {
                ("TRANSFER_XCHAIN", amount, json!([from, to, amount, target]))
            }
            _ => return Err(format!("the double does not model {token}.{function}")),
        };
        let capability = json!({"name": format!("{token}.{name}"), "args": params});
        if !self
            .tx
            .signers()
            .iter()
            .any(|signer| scope(signer).contains(&capability))
        {
            return Err(format!(
                "Managed capability {token}.{name} was not installed."
            ));
        }
        self.enforce(&sender["guard"], &capability)?;
        self.world.add(
            token,
            from.as_str().unwrap(),
            -decimal(amount),
            &sender["guard"],
        )?;
        self.gas += 700;
        self.emit(token, name, params);
        if name == "TRANSFER_XCHAIN" {
            let data = json!({"receiver": args[1], "receiver-guard": args[2], "amount": amount, "source-chain": self.chain.to_string()});
            self.continuation = json!({
                "pactId": self.tx.key(), "step": 0, "stepCount": 2, "stepHasRollback": false, "executed": null,
                "continuation": {"def": format!("{token}.{function}"), "args": args},
                "yield": {"data": data, "provenance": {"targetChainId": args[3], "moduleHash": hash(self.world.source(token)?)}, "source": self.chain.to_string()},
            });
            return Ok(data);
        }
        let to = args[1].as_str().unwrap();
        let guard = if function == "transfer" {
            self.world.account(token, to)?["guard"].take()
        } else {
            args[2].clone()
        };
        self.world
            .add(token, to, decimal(amount), &guard)
            .map(|()| "Write succeeded".into())
    }

    fn resume(&mut self, step: &Value) -> Outcome {
        let id = step["pactId"].as_str().unwrap();
        let proven = step["proof"]
            .as_str()
            .map(|proof| self.verify(proof))
            .transpose()?;
        if !self.world.completed_pacts.insert(id.into()) {
            return Err(format!(
                "Requested defpact execution already completed for defpact id: {id}"
            ));
        }
        let mut pact = proven.ok_or(format!(
            "No previous defpact execution found for defpact id:  {id}"
        ))?;
        if pact["pactId"] != id || step["step"] != 1 || step["rollback"] != false {
            return Err(format!(
                "Step mismatch in DefPactStep and defpact execution environment for defpact id: {id}"
            ));
        }
        let yielded = pact["yield"].take();
        let (data, began_in) = (
            &yielded["data"],
            yielded["provenance"]["moduleHash"].as_str().unwrap(),
        );
        let token = pact["continuation"]["def"]
            .as_str()
            .unwrap()
            .rsplit_once('.')
            .unwrap()
            .0;
        let source = self.world.source(token)?;
        if hash(source) != began_in && !source.contains(&format!("(bless {began_in:?})")) {
            return Err(format!(
                "Yield provenance does not match, received: {began_in}"
            ));
        }
        self.world.add(
            token,
            data["receiver"].as_str().unwrap(),
            decimal(&data["amount"]),
            &data["receiver-guard"],
        )?;
        self.gas += 450;
        self.emit(
            token,
            "TRANSFER_XCHAIN_RECD",
            json!(["", data["receiver"], data["amount"], data["source-chain"]]),
        );
        pact["step"] = 1.into();
        self.continuation = pact;
        Ok("Write succeeded".into())
    }

    fn verify(&self, proof: &str) -> Outcome {
        let refuse = |cause| format!("Continuation error: verifyCont: {cause}");
        let bytes = URL_SAFE_NO_PAD
            .decode(proof)
            .map_err(|_| refuse("Invalid base64-encoded transaction output proof"))?;
        let mut proof: Value = serde_json::from_slice(&bytes)
            .map_err(|_| refuse("Cannot decode transaction output proof"))?;
        if proof["chain"] != self.chain {
            return Err(refuse(
                "cannot redeem continuation proof on wrong targget chain",
            ));
        }
        Ok(proof["subject"]["input"]["continuation"].take())
    }

    fn enforce(&self, guard: &Value, capability: &Value) -> Result<(), String> {
        let (keys, pred) = (
            guard["keys"].as_array().ok_or("guard failed")?,
            guard["pred"].as_str().unwrap(),
        );
        let in_scope =
            |signer: &&Value| scope(signer).is_empty() || scope(signer).contains(capability);
        let signed = self
            .tx
            .signers()
            .iter()
            .filter(in_scope)
            .filter(|signer| keys.contains(&signer["pubKey"]));
        let needed = match pred {
            "keys-any" => 1,
            "keys-2" => 2,
            _ => keys.len(),
        };
        let short: Vec<_> = keys
            .iter()
            .map(|key| format!("{:.8}...", key.as_str().unwrap()))
            .collect();
        if signed.count() >= needed {
            Ok(())
        } else {
            Err(format!("Keyset failure ({pred}): [{}]", short.join(", ")))
        }
    }

    fn only_local(&self, refusal: &str) -> Result<(), String> {
        if self.is_local {
            Ok(())
        } else {
            Err(refusal.into())
        }
    }

    fn emit(&mut self, token: &str, name: &str, params: Value) {
        let (namespace, module) = token
            .split_once('.')
            .map_or((None, token), |(namespace, module)| {
                (Some(namespace), module)
            });
        self.events.push(json!({"params": params, "name": name, "module": {"namespace": namespace, "name": module}, "moduleHash": hash(token)}));
    }
}

fn scope(signer: &Value) -> &[Value] {
    signer["clist"].as_array().map_or(&[], Vec::as_slice)
}

//! A command's signer, as results show it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    pact::value,
    tx::{Capability, Signer, Verdict},
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignerView {
    public_key: String,
    scheme: String,
    /// What it signs for. With none, it signs for every keyset check.
    capabilities: Vec<Capability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Verdict>,
}

impl SignerView {
    pub fn new(signer: &Signer, signature: Option<Verdict>) -> Self {
        let mut capabilities = signer.capabilities().to_vec();
        capabilities
            .iter_mut()
            .flat_map(|capability| &mut capability.args)
            .for_each(value::unwrap);
        Self {
            public_key: signer.pub_key.clone(),
            scheme: signer.scheme().into(),
            capabilities,
            signature,
        }
    }
}

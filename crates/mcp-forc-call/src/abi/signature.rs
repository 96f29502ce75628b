//! Reads signatures and types as Sway spells them. Only the standard library's types are known.

use fuels::types::param_types::{EnumVariants, ParamType};

use super::{AbiError, Function, MAX_TYPE_DEPTH, Mutability};

pub(super) fn function(text: &str) -> Result<Function, AbiError> {
    let mut parser = Parser { rest: text };
    let (payable, name) = parser.head()?;
    let mut inputs = Vec::new();
    parser.until(")", |parser| {
        let name = parser
            .label()
            .map_or_else(|| unnamed(inputs.len()), str::to_owned);
        inputs.push((name, parser.ty(0)?));
        Ok(())
    })?;
    let output = parser.eat("->").then(|| parser.ty(0)).transpose()?;
    parser.eat(";");
    parser.end()?;
    Ok(Function {
        name: name.into(),
        inputs,
        output,
        payable,
        mutability: Mutability::Unknown,
        doc: String::new(),
    })
}

/// The name of the function that `text` declares, whatever its types are.
pub fn name_in_signature(text: &str) -> Result<&str, AbiError> {
    Parser { rest: text }.head().map(|(_, name)| name)
}

pub(super) fn type_of(text: &str) -> Result<ParamType, AbiError> {
    let mut parser = Parser { rest: text };
    let ty = parser.ty(0)?;
    parser.end().map(|()| ty)
}

/// The name of a parameter that was given none.
pub(super) fn unnamed(index: usize) -> String {
    format!("arg{index}")
}

/// No types are the unit, one is itself, and more are a tuple.
pub(super) fn group(types: Vec<ParamType>) -> ParamType {
    match <[_; 1]>::try_from(types) {
        Ok([only]) => only,
        Err(types) if types.is_empty() => ParamType::Unit,
        Err(types) => ParamType::Tuple(types),
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// Reads up to the parameters. Gives whether an attribute says payable, and the name.
    fn head(&mut self) -> Result<(bool, &'a str), AbiError> {
        let mut payable = false;
        while self.eat("#[") {
            let (attributes, rest) = self
                .rest
                .split_once(']')
                .ok_or_else(|| self.expected("`]`"))?;
            payable |= attributes
                .split(',')
                .any(|attribute| attribute.trim() == "payable");
            self.rest = rest;
        }
        self.eat("fn ");
        let name = self.word()?;
        self.expect("(").map(|()| (payable, name))
    }

    fn ty(&mut self, depth: usize) -> Result<ParamType, AbiError> {
        if depth > MAX_TYPE_DEPTH {
            return Err(AbiError::Signature(format!(
                "it nests over {MAX_TYPE_DEPTH} deep"
            )));
        }
        if self.eat("(") {
            return Ok(match self.types(")", depth)? {
                items if items.is_empty() => ParamType::Unit,
                items => ParamType::Tuple(items),
            });
        }
        if self.eat("[") {
            let element = self.ty(depth + 1)?;
            self.expect(";")?;
            return Ok(ParamType::Array(Box::new(element), self.length()?));
        }
        let mut name = self.word()?;
        while self.eat("::") {
            name = self.word()?;
        }
        if name == "str" && self.eat("[") {
            return Ok(ParamType::StringArray(self.length()?));
        }
        let generics = if self.eat("<") {
            self.types(">", depth)?
        } else {
            Vec::new()
        };
        named(name, generics)
    }

    fn types(&mut self, close: &str, depth: usize) -> Result<Vec<ParamType>, AbiError> {
        let mut types = Vec::new();
        self.until(close, |parser| {
            parser.ty(depth + 1).map(|ty| types.push(ty))
        })?;
        Ok(types)
    }

    fn until(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<(), AbiError>,
    ) -> Result<(), AbiError> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(",") {
                return self.expect(close);
            }
        }
        Ok(())
    }

    /// The `name` of `name: Type`, if that comes next.
    fn label(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        let name = ahead.word().ok()?;
        (!ahead.eat("::") && ahead.eat(":")).then(|| {
            *self = ahead;
            name
        })
    }

    fn length(&mut self) -> Result<usize, AbiError> {
        let length = self
            .word()?
            .parse()
            .map_err(|_| self.expected("a length"))?;
        self.expect("]").map(|()| length)
    }

    fn word(&mut self) -> Result<&'a str, AbiError> {
        let text = self.rest.trim_start();
        let end = text
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        if word.is_empty() {
            return Err(self.expected("a name"));
        }
        self.rest = rest;
        Ok(word)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), AbiError> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| self.expected(&format!("`{token}`")))
    }

    fn end(&self) -> Result<(), AbiError> {
        self.rest
            .trim()
            .is_empty()
            .then_some(())
            .ok_or_else(|| self.expected("the end"))
    }

    fn expected(&self, what: &str) -> AbiError {
        AbiError::Signature(match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{rest:.20}`"),
        })
    }
}

fn named(name: &str, generics: Vec<ParamType>) -> Result<ParamType, AbiError> {
    let enumeration = |variants: [(&str, &ParamType); 2]| {
        // The payloads are not repeated as generics, which would double the type at each level.
        let variants = variants.map(|(name, ty)| (name.to_owned(), ty.clone()));
        EnumVariants::new(variants.into())
            .map(|enum_variants| ParamType::Enum {
                name: name.into(),
                enum_variants,
                generics: Vec::new(),
            })
            .map_err(|error| AbiError::Signature(error.to_string()))
    };
    let id = |name: &str| ParamType::Struct {
        name: name.into(),
        fields: vec![("bits".into(), ParamType::B256)],
        generics: Vec::new(),
    };
    Ok(match (name, generics.as_slice()) {
        ("bool", []) => ParamType::Bool,
        ("u8", []) => ParamType::U8,
        ("u16", []) => ParamType::U16,
        ("u32", []) => ParamType::U32,
        ("u64", []) => ParamType::U64,
        ("U128" | "u128", []) => ParamType::U128,
        ("u256", []) => ParamType::U256,
        ("b256" | "SubId", []) => ParamType::B256,
        ("str", []) => ParamType::StringSlice,
        ("String", []) => ParamType::String,
        ("Bytes", []) => ParamType::Bytes,
        ("raw_slice", []) => ParamType::RawSlice,
        ("Address" | "ContractId" | "AssetId", []) => id(name),
        ("Identity", []) => enumeration([
            ("Address", &id("Address")),
            ("ContractId", &id("ContractId")),
        ])?,
        ("Vec", [element]) => ParamType::Vector(Box::new(element.clone())),
        ("Option", [some]) => enumeration([("None", &ParamType::Unit), ("Some", some)])?,
        ("Result", [ok, err]) => enumeration([("Ok", ok), ("Err", err)])?,
        _ => {
            return Err(AbiError::Signature(format!(
                "`{name:.40}` with {} type arguments is no standard type; write a struct as a \
                 tuple of its fields, or give the ABI that forc built",
                generics.len()
            )));
        }
    })
}

//! Syntax tree to nodes, with every name resolved.

use std::ops::Range;

use foldhash::HashMap;

use super::scope::Scope;
use super::{
    Caps, Effects, Flow, Link, MemberData, MemberId, ModuleData, ModuleId, Native, NodeData,
    NodeId, Op, Origin, Target, Unit, Usage, VariableData, VariableId,
};
use crate::syntax::{
    Binder, BoundField, CapabilityMeta, Def, DefKind, Expr, ExprKind, Item, Module, ModuleName,
    Name, Param,
};

pub fn lower<'a>(unit: &mut Unit<'a>, links: &HashMap<ModuleName<'a>, Link<ModuleId>>) {
    let file = unit.source.syntax();
    let mut lower = Lower {
        unit,
        scope: Scope::new(links),
        owner: 0.into(),
        pending: Vec::new(),
    };
    for (namespace, item) in file.items_in_namespaces() {
        lower.scope.namespace = namespace;
        match item {
            Item::Module(module) => lower.module(module),
            Item::Use(import) => lower.scope.import(lower.unit, import),
            Item::Def(def) => {
                let id = lower.declare(Some(def));
                lower
                    .scope
                    .define(def.name.text, Target::Member(Link { import: None, id }));
                lower.member(id, |lower| lower.definition(def));
            }
            Item::Expr(expr) => {
                let id = lower.declare(None);
                lower.member(id, |lower| lower.expr(expr, Usage::Result));
            }
        }
    }
}

struct Lower<'a, 'u> {
    unit: &'u mut Unit<'a>,
    scope: Scope<'a, 'u>,
    owner: MemberId,
    /// Finished nodes that wait for their parent.
    pending: Vec<NodeId>,
}

/// Where the children of a node start.
#[derive(Clone, Copy)]
struct Start {
    node: NodeId,
    pending: usize,
    scope: usize,
}

impl<'a> Lower<'a, '_> {
    fn module(&mut self, module: &'a Module<'a>) {
        let first = self.unit.members.len();
        let members = first..first + module.defs.len();
        let mut names = HashMap::default();
        let mut duties = Vec::new();
        names.reserve(module.defs.len());
        names.extend(module.broken.iter().map(|name| (name.text, Target::Unseen)));
        for (def, index) in module.defs.iter().zip(members.clone()) {
            let target = Target::Member(Link {
                import: None,
                id: index.into(),
            });
            let is_first = *names.entry(def.name.text).or_insert(target) == target;
            if is_first && module.is_interface() && def.signature().is_some() {
                duties.push(index.into());
            }
        }
        module
            .uses
            .iter()
            .for_each(|import| self.scope.import(self.unit, import));
        let interfaces = module.implements.iter();
        let data = ModuleData {
            syntax: module,
            namespace: self.scope.namespace,
            members: members.clone(),
            names,
            duties,
            interfaces: interfaces
                .map(|it| self.scope.find_module(self.unit, it.interface))
                .collect(),
            required: Caps::NONE,
            guarding: Caps::NONE,
        };
        self.scope
            .enter_module(module.name.text, self.unit.modules.push(data));
        let mut caps = 0..;
        for def in &module.defs {
            let id = self.declare(Some(def));
            if let DefKind::Capability { .. } = def.kind {
                self.unit.members[id].cap = caps.next().map_or(Caps::OTHER, Caps::nth);
            }
        }
        for (def, index) in module.defs.iter().zip(members) {
            self.member(index.into(), |lower| lower.definition(def));
        }
        self.scope.leave_module();
    }

    fn declare(&mut self, syntax: Option<&'a Def<'a>>) -> MemberId {
        self.unit.members.push(MemberData {
            syntax,
            module: self.scope.module,
            ..Default::default()
        })
    }

    fn member(&mut self, id: MemberId, body: impl FnOnce(&mut Self)) {
        self.owner = id;
        let start = self.start();
        body(self);
        let roots = self.take_pending(start);
        let data = &mut self.unit.members[id];
        data.roots = roots;
        data.nodes = start.node.into()..self.unit.nodes.len();
    }

    fn definition(&mut self, def: &'a Def<'a>) {
        if let DefKind::Table { schema: name }
        | DefKind::Capability {
            meta: Some(CapabilityMeta::Managed { manager: name, .. }),
            ..
        } = def.kind
        {
            self.unit.members[self.owner].partner =
                Some(self.scope.resolve(self.unit, name, false));
        }
        for (index, param) in def.signature().iter().flat_map(|it| it.params).enumerate() {
            self.bind(param, Origin::Parameter(index));
        }
        match &def.kind {
            DefKind::Function { body, .. } | DefKind::Capability { body, .. } => {
                self.block(body, Usage::Result);
            }
            DefKind::Pact { .. } | DefKind::Const { .. } => {
                def.body()
                    .into_iter()
                    .for_each(|expr| self.expr(expr, Usage::Result));
            }
            DefKind::Schema { fields } => {
                let owner = self.owner;
                self.unit
                    .fields
                    .extend(fields.iter().map(|it| ((owner, it.name.text), it)));
            }
            DefKind::Table { .. } => {}
        }
    }

    fn bind(&mut self, param: &'a Param<'a>, origin: Origin<'a>) {
        let rebinds = self
            .scope
            .bind(param.name.text, self.unit.variables.len().into());
        self.unit.variables.push(VariableData {
            param,
            origin,
            rebinds,
            mistaken: false,
        });
    }

    fn start(&self) -> Start {
        let node = self.unit.nodes.len().into();
        Start {
            node,
            pending: self.pending.len(),
            scope: self.scope.depth(),
        }
    }

    /// Ends the scope that began at `start`, and stores the nodes finished since as one list.
    fn take_pending(&mut self, start: Start) -> Range<usize> {
        self.scope.unbind(start.scope);
        let first = self.unit.lists.len();
        self.unit.lists.extend(self.pending.drain(start.pending..));
        first..self.unit.lists.len()
    }

    fn finish(&mut self, start: Start, expr: &'a Expr<'a>, op: Op, usage: Usage) -> NodeId {
        let id = self.unit.nodes.len().into();
        let mut children = 0..0;
        if self.pending.len() > start.pending || self.scope.depth() > start.scope {
            for &child in self.pending.get(start.pending..).unwrap_or_default() {
                self.unit.nodes[child].parent = Some(id);
            }
            children = self.take_pending(start);
        }
        self.pending.push(id);
        self.unit.nodes.push(NodeData {
            expr,
            op,
            usage,
            owner: self.owner,
            parent: None,
            first: start.node,
            children: children.start as u32..children.end as u32,
            next: None,
            ty: None,
            flow: Flow::NONE,
            effects: Effects::NONE,
            fails: false,
        })
    }

    fn block(&mut self, body: &'a [Expr<'a>], usage: Usage) {
        for (index, expr) in body.iter().enumerate() {
            self.expr(
                expr,
                if index + 1 == body.len() {
                    usage
                } else {
                    Usage::Statement
                },
            );
        }
    }

    fn expr(&mut self, expr: &'a Expr<'a>, usage: Usage) {
        let start = self.start();
        let op = match &expr.kind {
            ExprKind::Name(name) => Op::Name(self.name(*name, usage)),
            ExprKind::Call { head, args } => self.call(head, args, usage),
            ExprKind::Let { binders, body, .. } => self.let_form(binders, body, usage),
            ExprKind::Lambda { params, body } => return self.lambda(expr, params, body, usage),
            // A second binding in one call. Its variables last as long as those of the first.
            ExprKind::Binding(fields) => {
                self.finish(start, expr, Op::Binding, usage);
                return self.bind_fields(fields, start.node);
            }
            ExprKind::List(items) => {
                for item in *items {
                    self.expr(item, Usage::Value);
                }
                Op::List
            }
            ExprKind::Object(fields) => {
                for (_, value) in *fields {
                    self.expr(value, Usage::Value);
                }
                Op::Object
            }
            _ => Op::Literal,
        };
        self.finish(start, expr, op, usage);
    }

    fn name(&mut self, name: Name<'a>, usage: Usage) -> Target {
        let target = self.scope.resolve(self.unit, name, false);
        if let Target::Native(native) = target
            && usage != Usage::Function
            && let Some(variable) = self.scope.variable(native.name())
        {
            self.unit.variables[variable].mistaken = true;
        }
        target
    }

    fn let_form(&mut self, binders: &'a [Binder<'a>], body: &'a [Expr<'a>], usage: Usage) -> Op {
        for binder in binders {
            self.expr(&binder.value, Usage::Any);
            self.bind(
                &binder.variable,
                Origin::Let((self.unit.nodes.len() - 1).into()),
            );
        }
        self.block(body, usage);
        Op::Let
    }

    fn lambda(&mut self, expr: &'a Expr<'a>, params: &'a [Param], body: &'a [Expr], usage: Usage) {
        let (start, first) = (self.start(), self.unit.variables.len());
        params
            .iter()
            .for_each(|param| self.bind(param, Origin::Lambda(start.node)));
        self.block(body, Usage::Any);
        let id = self.finish(start, expr, Op::Lambda, usage);
        self.adopt(first..first + params.len(), id);
    }

    fn bind_fields(&mut self, fields: &'a [BoundField<'a>], binding: NodeId) {
        fields
            .iter()
            .for_each(|it| self.bind(&it.variable, Origin::Field(binding, &it.key)));
    }

    /// Points variables at the node that binds them, whose id is known only after its body.
    fn adopt(&mut self, variables: Range<usize>, binder: NodeId) {
        for id in variables.map(VariableId::from) {
            if let Origin::Field(node, _) | Origin::Lambda(node) =
                &mut self.unit.variables[id].origin
            {
                *node = binder;
            }
        }
    }

    fn call(&mut self, head: &'a Expr<'a>, args: &'a [Expr<'a>], usage: Usage) -> Op {
        let op = match head.kind {
            ExprKind::Name(name) => Op::Call(self.scope.resolve(self.unit, name, true)),
            _ => {
                self.expr(head, Usage::Function);
                Op::Apply
            }
        };
        self.scope.open_to_unseen |=
            op == Op::Call(Target::Builtin) && head.as_bare_name() == Some("load");
        let mut rest = args;
        while let [arg, after @ ..] = rest {
            match &arg.kind {
                ExprKind::Binding(fields) => {
                    self.binding(arg, fields, after, usage);
                    break;
                }
                ExprKind::Call { head, args }
                    if op == Op::Call(Target::Native(Native::Cond)) && !after.is_empty() =>
                {
                    self.clause(arg, head, args, usage);
                }
                _ => self.expr(
                    arg,
                    argument_usage(op, args.len() - rest.len(), args.len(), usage),
                ),
            }
            rest = after;
        }
        op
    }

    fn binding(
        &mut self,
        expr: &'a Expr,
        fields: &'a [BoundField],
        body: &'a [Expr],
        usage: Usage,
    ) {
        let (start, first) = (self.start(), self.unit.variables.len());
        self.bind_fields(fields, start.node);
        self.block(body, usage);
        let id = self.finish(start, expr, Op::Binding, usage);
        self.adopt(first..first + fields.len(), id);
    }

    fn clause(&mut self, expr: &'a Expr, test: &'a Expr, body: &'a [Expr], usage: Usage) {
        let start = self.start();
        self.expr(test, Usage::Value);
        self.block(body, usage);
        self.finish(start, expr, Op::Clause, usage);
    }
}

/// What a call, whose own value has `usage`, does with its argument at `index` of `count`.
fn argument_usage(op: Op, index: usize, count: usize, usage: Usage) -> Usage {
    let native = match op {
        Op::Call(Target::Native(native)) => native,
        Op::Call(Target::Member(_)) => return Usage::Value,
        _ => return Usage::Any,
    };
    match native {
        Native::If | Native::WithCapability if index == 0 => Usage::Value,
        Native::Do | Native::WithCapability if index + 1 < count => Usage::Statement,
        Native::If | Native::WithCapability | Native::Do => usage,
        Native::Try | Native::Cond | Native::Pure => usage,
        Native::CreateUserGuard => Usage::Deferred,
        Native::Identity | Native::Suspend | Native::Typeof => Usage::Any,
        _ if native.applies(index, count) => Usage::Function,
        _ => Usage::Value,
    }
}

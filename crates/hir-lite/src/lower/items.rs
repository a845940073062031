//! The part of the builder that describes definitions and imports.

use super::layout::RawSpan;
use super::{Builder, Context};
use crate::Name;
use crate::facts::{
    Expr, ExprId, Flags, Generic, Import, Item, ItemId, Kind, Origin, Param, Reach, Receiver,
    SiteRole, TextRange, TypeRef,
};
use crate::syntax::Token;

impl Builder<'_> {
    /// Adds a definition to the current one, and runs `lower` inside it, in a new block. An empty
    /// name makes it anonymous. Name an extension after the type that it extends.
    pub fn define<'n>(
        &mut self,
        kind: Kind,
        name: impl Into<Token<'n>>,
        range: impl Into<TextRange>,
        lower: impl FnOnce(&mut Self),
    ) -> ItemId {
        let id = self.add_item(self.context.item, kind, name.into(), range.into());
        self.within(id, lower);
        id
    }

    /// Adds a definition to any parent, and stays where it is: `self.x = ...` inside a method.
    pub fn add_item(
        &mut self,
        parent: ItemId,
        kind: Kind,
        name: Token<'_>,
        range: TextRange,
    ) -> ItemId {
        let id = ItemId(self.items.len() as u32);
        let item = Item::new(kind, name.text, parent);
        self.defined.entry((parent, item.name)).or_insert(id);
        self.items.push(item);
        self.spans.push(RawSpan::new(range, name.range));
        self.values.push(ExprId::UNKNOWN);
        if kind == Kind::Namespace {
            self.open_namespace(id);
        }
        id
    }

    /// Makes a definition of a function that is lowered already, and had no name. What is around it
    /// passes it on at `name`.
    pub fn name_function(&mut self, name: Token<'_>, range: TextRange) {
        let holds = |span: &RawSpan| span.range.start <= range.start && range.end <= span.range.end;
        let parent = ItemId(self.spans.iter().rposition(holds).unwrap_or(0) as u32);
        let id = self.add_item(parent, Kind::Function, name, range);
        self.items[id.index()].flags |= Flags::UNBOUND | Flags::FILE_PRIVATE;
        let is_inside = |at: &TextRange| at.start >= name.range.end && at.end <= range.end;
        for (site, _) in
            self.sites.iter_mut().filter(|(site, at)| site.owner == parent && is_inside(at))
        {
            site.owner = id;
        }
        self.within(parent, |builder| builder.use_item(id, name.range));
    }

    /// Runs `lower` with `item` as the current definition, in a new block.
    pub fn within<T>(&mut self, item: ItemId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context;
        self.context = Context { item, lambda: None, ..outer };
        let lowered = self.scoped(lower);
        self.context = outer;
        lowered
    }

    pub fn current(&self) -> ItemId {
        self.context.item
    }

    /// The current definition.
    pub fn item(&mut self) -> &mut Item {
        self.item_at(self.context.item)
    }

    pub fn item_at(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.index()]
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// That of the whole item, and that of its name.
    pub fn ranges_of(&self, id: ItemId) -> (TextRange, TextRange) {
        let span = &self.spans[id.index()];
        (span.range, span.name)
    }

    pub fn kind(&self) -> Kind {
        self.items[self.context.item.index()].kind
    }

    /// The innermost definition that passes the test, the current one included.
    pub fn enclosing(&self, test: impl Fn(&Item) -> bool) -> Option<ItemId> {
        let parent = |&id: &ItemId| (id != ItemId::ROOT).then(|| self.items[id.index()].parent);
        std::iter::successors(Some(self.context.item), parent)
            .find(|id| test(&self.items[id.index()]))
    }

    /// Whether a variable declared here is a local, rather than a definition.
    pub fn in_code(&self) -> bool {
        self.context.lambda.is_some() || self.kind().is_callable() || self.kind().is_value()
    }

    /// The first definition so far of this name in `parent`.
    pub fn defined(&self, parent: ItemId, name: &str) -> Option<ItemId> {
        self.defined.get(&(parent, Name::new(name))).copied()
    }

    pub fn flag(&mut self, flags: Flags) {
        self.item().flags |= flags;
    }

    pub fn flag_if(&mut self, flags: Flags, condition: bool) {
        if condition {
            self.flag(flags);
        }
    }

    /// Widens the current definition to take in something outside its node, such as attributes.
    pub fn cover(&mut self, other: impl Into<TextRange>) {
        let (range, other) = (&mut self.spans[self.context.item.index()].range, other.into());
        *range = range.cover(other);
    }

    /// Marks the token that ends the signature, or the body that opens there.
    pub fn body_opens(&mut self, at: impl Into<TextRange>) {
        self.spans[self.context.item.index()].signature_end = Some(at.into().start);
    }

    pub fn docstring(&mut self, range: impl Into<TextRange>) {
        self.spans[self.context.item.index()].docstring = Some(range.into());
    }

    /// Declares a generic parameter, or adds a bound to one.
    pub fn generic(&mut self, name: &str, bound: TypeRef) {
        let name = Name::new(name);
        let generics = &mut self.item().generics;
        match generics.iter_mut().find(|generic| generic.name == name) {
            Some(generic) => {
                generic.bound = TypeRef::any_of([std::mem::take(&mut generic.bound), bound])
            }
            None => generics.push(Generic { name, bound }),
        }
    }

    /// Adds a parameter, and returns its value for the lowering to bind.
    pub fn param(&mut self, param: Param) -> ExprId {
        let params = &mut self.item().params;
        let index = params.len() as u32;
        params.push(param);
        self.push(Expr::Param(self.context.item, index))
    }

    pub fn supertype(&mut self, ty: TypeRef) {
        if ty.is_known() {
            self.item().supertypes.push(ty);
        }
    }

    /// Attaches the current extension or callable to a type, whose bare name is `text`.
    pub fn receiver(&mut self, ty: TypeRef, text: &str) {
        self.item().receiver = Some(Box::new(Receiver { ty, text: text.into() }));
    }

    /// Adds to what `item` is initialised with, is assigned or returns. The first known type wins.
    pub fn add_value(&mut self, item: ItemId, value: ExprId) {
        let is_global = matches!(self.items[item.index()].kind, Kind::Variable | Kind::Constant);
        let at = |id: ExprId| self.exprs.get(id.0 as usize);
        if is_global && crate::facts::first_entry(at, value).is_some() {
            self.items[item.index()].flags |= Flags::TABLE;
        }
        self.values[item.index()] = self.or(self.values[item.index()], value);
    }

    /// Puts the file's top-level definitions in a namespace shared with other files. No segments
    /// mean the global one. Without this call, they are reached only by importing the file.
    pub fn package<'n>(&mut self, segments: impl IntoIterator<Item = &'n str>) {
        let mut namespace = self.global_namespace;
        for segment in segments {
            namespace = namespace.join(Name::new(segment));
            self.namespaces.push(namespace);
        }
        self.items[ItemId::ROOT.index()].namespace = Some(namespace);
    }

    /// Marks the current type as one that other definitions of the same qualified name add to.
    pub fn partial(&mut self) {
        self.flag(Flags::PARTIAL);
        self.open_namespace(self.context.item);
    }

    fn open_namespace(&mut self, id: ItemId) {
        let item = &self.items[id.index()];
        let outer = self.items[item.parent.index()].namespace.unwrap_or(self.global_namespace);
        let namespace = if item.text.is_empty() { outer } else { outer.join(item.name) };
        if item.kind == Kind::Namespace {
            self.namespaces.push(namespace);
        }
        self.item_at(id).namespace = Some(namespace);
    }

    /// Marks the latest import as one for another platform or configuration.
    pub fn fallback_import(&mut self) {
        self.imports.last_mut().into_iter().for_each(|import| import.is_fallback = true);
    }

    /// Binds `binding` in the current definition, or with `None` every name of what is imported.
    /// The last segment of the path becomes a site.
    pub fn import(
        &mut self,
        binding: Option<&str>,
        origin: Origin,
        path: &[Token<'_>],
        reach: Reach,
    ) -> ExprId {
        let import = self.push(Expr::Import(self.imports.len() as u32));
        self.imports.push(Import {
            scope: self.context.item,
            binding: binding.map(Name::new),
            origin,
            path: path.iter().map(|segment| Name::new(segment.text)).collect(),
            reach,
            is_fallback: false,
        });
        if let Some(last) = path.last() {
            self.add_site(import, SiteRole::Import, last.range);
        }
        import
    }
}

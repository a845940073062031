//! The attribute that declares a query.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{FnArg, ItemFn, Meta, ReturnType, Token, parse_macro_input};

/// A `salsa::tracked` function whose reads are traced, since salsa does not tell what a memo
/// depends on. It returns a reference, or with `returns(copy)` or `returns(clone)` a value.
///
/// With `kept = VOLUME` it looks for the result of an earlier process first, and leaves its own
/// for later ones. With `capacity = N` it holds so many between requests. Any other option is salsa's.
#[proc_macro_attribute]
pub fn query(options: TokenStream, function: TokenStream) -> TokenStream {
    let options = parse_macro_input!(options with Punctuated::<Meta, Token![,]>::parse_terminated);
    let ItemFn { attrs, vis, sig, block, .. } = parse_macro_input!(function as ItemFn);
    let (name, parameters) = (&sig.ident, &sig.inputs);
    let ReturnType::Type(_, value) = &sig.output else {
        return quote!(compile_error!("a query has a result");).into();
    };
    let key_types: Vec<_> = parameters.iter().skip(1).filter_map(type_of).collect();
    let keys: Vec<_> = (0..key_types.len()).map(|at| format_ident!("key{at}")).collect();

    let mut compute = quote!(compute(db, #(#keys),*));
    let (mut returned, mut taken) = (quote!(&'db #value), quote!());
    let mut for_salsa = Vec::new();
    for option in options {
        match option {
            Meta::NameValue(option) if option.path.is_ident("kept") => {
                let (volume, path) =
                    (option.value, quote!(concat!(module_path!(), stringify!(#name))));
                compute = quote!(#volume.recall_or(db, (#path, #(#keys.clone()),*), || #compute));
            }
            Meta::List(option) if option.path.is_ident("returns") => {
                (returned, taken) = (quote!(#value), quote!(.clone()));
            }
            // Unlike LRU, it takes no lock for a hit, and some memos are read millions of times.
            Meta::NameValue(option) if option.path.is_ident("capacity") => {
                for_salsa.push(quote!(eviction(policy = sieve, #option)));
            }
            option => for_salsa.push(quote!(#option)),
        }
    }
    let generics = &sig.generics;
    quote! {
        #(#attrs)*
        #vis fn #name<'db>(db: &'db dyn base_db::Db, #(#keys: #key_types),*) -> #returned {
            fn compute #generics(#parameters) -> #value #block
            // The block keeps the memo's name, which logs show, from hiding this function.
            {
                #[salsa::tracked(#(#for_salsa),*)]
                fn #name<'db>(db: &'db dyn base_db::Db, #(#keys: #key_types),*) -> base_db::Traced<#value> {
                    base_db::Traced::of(db, || #compute)
                }
                #name(db, #(#keys),*).read() #taken
            }
        }
    }
    .into()
}

fn type_of(parameter: &FnArg) -> Option<&syn::Type> {
    if let FnArg::Typed(typed) = parameter { Some(&typed.ty) } else { None }
}

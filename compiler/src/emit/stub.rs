//! The names of a model that has mistakes.
//!
//! They are imported from a module that holds only a `compile_error!`. rustc does not complain of what is missing from
//! such a module, nor of any code that uses it, whatever fields that names. An error that comes twice is shown once.

use super::types::named;
use crate::syntax::{File, Model};
use proc_macro2::TokenStream;
use quote::quote;

/// `error` is one of those that are reported anyway.
pub fn stub(file: &File, model: &Model, error: &TokenStream) -> TokenStream {
    let earlier: Vec<&Model> = file.models.iter().take_while(|&other| !std::ptr::eq(other, model)).collect();
    let taken: Vec<String> = earlier.iter().flat_map(|other| other.rust_names()).collect();
    let (visibility, module) = (&model.visibility, model.module_name());
    let types = model.rust_names().into_iter().filter(|name| *name != module && !taken.contains(name));
    let types: Vec<_> = types.map(|name| named(model, &name)).collect();
    let module = named(model, &if taken.contains(&module) { format!("{module}{}", earlier.len()) } else { module });
    quote! {
        #visibility mod #module { #error }
        #[allow(unused_imports)]
        #visibility use #module::{#(#types),*};
    }
}

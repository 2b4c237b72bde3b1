//! The methods of a model and of its prepared form, and the `approx` traits of its state.

use super::types::{Names, listed};
use crate::graph::{Expr, Graph, Uses};
use crate::system::System;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

pub fn methods(runtime: &TokenStream, names: &Names, system: &System, graph: &Graph) -> TokenStream {
    let (Names { model, module, .. }, direct) = (names, quote!(#runtime::__private::direct));
    let afresh = [quote!(&#direct::prepare(self)), quote!(&#direct::prepare_flow(self))];
    let orders = orders(system, graph);
    let own = shared_methods(runtime, names, system, graph, &orders, &afresh);
    let prepared =
        shared_methods(runtime, names, system, graph, &orders, &[quote!(&self.values), quote!(&self.values)]);
    let comparisons = comparisons(runtime, names);
    quote! {
        impl #model {
            /// The equations that were derived from the model.
            pub const EQUATIONS: #runtime::Equations = <Self as #runtime::Model>::DERIVED;

            /// Computes all that depends on the params alone, for a loop that calls the other methods often.
            #[inline]
            #[must_use]
            pub fn prepare(&self) -> #module::Prepared {
                #module::Prepared { values: #direct::prepare(self) }
            }

            #own
        }

        impl #module::Prepared {
            #prepared
        }

        #comparisons
    }
}

/// An argument cannot have the name of a const or a static that is in scope, but it can have that of a function.
pub fn free_arguments() -> TokenStream {
    let names = ["state", "accelerations", "surface", "other", "epsilon", "max_relative", "max_ulps", "left", "right"];
    super::rust(&names.map(|name| format!("#[allow(dead_code)] fn {name}() {{}}")).concat())
}

/// Paragraphs for the docs, which name in order the coordinates, all that moves, the inputs and the surfaces.
fn orders(system: &System, graph: &Graph) -> [String; 4] {
    let named =
        |opening, symbols: &mut dyn Iterator<Item = Expr>| listed(opening, symbols.filter_map(|own| graph.name(own)));
    [
        named(" The coordinates are, in order:", &mut system.positions().into_iter()),
        named(" What moves is, in order:", &mut system.variables().take(system.moving()).map(|own| own.symbol)),
        named(" The inputs are, in order:", &mut system.inputs.iter().map(|input| input.symbol)),
        listed(" The surfaces are, in order:", system.surfaces.iter().map(|surface| surface.name.as_str())),
    ]
}

/// `prepared` gives the prepared values, and `for_flow` at least those of the flow.
fn shared_methods(
    runtime: &TokenStream,
    names: &Names,
    system: &System,
    graph: &Graph,
    [coordinate_order, moving_order, input_order, surface_order]: &[String; 4],
    [prepared, for_flow]: &[TokenStream; 2],
) -> TokenStream {
    let (Names { model, state, module, .. }, direct) = (names, quote!(#runtime::__private::direct));
    let [n, moving, surfaces] =
        [system.coordinates.len(), system.moving(), system.surfaces.len()].map(Literal::usize_unsuffixed);
    let [inputs, residuals] = [system.inputs.len(), 2 * system.constraints.len()].map(Literal::usize_unsuffixed);
    let vector = quote!(#runtime::nalgebra::SVector);
    let reads = |kinds: Uses| system.outputs().iter().any(|leaf| graph.uses(leaf.value, kinds));
    let reads_reactions = !system.constraints.is_empty() && reads(Uses::REACTION);
    let accelerations = if reads_reactions || reads(Uses::ACCELERATION) {
        quote!(self.accelerations(state).as_slice())
    } else {
        quote!(&[])
    };
    quote! {
        /// The declared start values, at time 0. Those that are guessed are solved to meet the constraints, if they can be.
        #[inline]
        #[must_use]
        pub fn start(&self) -> #state {
            #direct::start::<#model>(#prepared)
        }

        /// The accelerations, with the constraints kept and no contact force. NaN if the mass matrix is singular.
        ///
        #[doc = #coordinate_order]
        #[inline]
        #[must_use]
        pub fn accelerations(&self, state: &#state) -> #vector<f64, #n> {
            #direct::accelerations::<#model, #n>(#for_flow, state)
        }

        /// The second derivatives of the Lagrangian by the velocities.
        ///
        #[doc = #coordinate_order]
        #[inline]
        #[must_use]
        pub fn mass_matrix(&self, state: &#state) -> #runtime::nalgebra::SMatrix<f64, #n, #n> {
            #direct::mass_matrix::<#model, #n>(#prepared, state)
        }

        /// The generalized forces that give these accelerations, in place of any `force` statements. They bear the whole
        /// load, and leave none to the constraints.
        ///
        #[doc = #coordinate_order]
        #[inline]
        #[must_use]
        pub fn inverse_dynamics(&self, state: &#state, accelerations: &#vector<f64, #n>) -> #vector<f64, #n> {
            #direct::inverse_dynamics::<#model, #n>(#prepared, state, accelerations)
        }

        /// The first-order right-hand side: the velocities, the accelerations, then the rates of the states that flow.
        ///
        #[doc = #moving_order]
        #[inline]
        #[must_use]
        pub fn rates(&self, state: &#state) -> #vector<f64, #moving> {
            #direct::rates::<#model, #moving>(#for_flow, state)
        }

        /// The derivatives of the [`rates`](Self::rates) by what moves and by the inputs, with each switch as it is in this state.
        ///
        #[doc = #moving_order]
        ///
        #[doc = #input_order]
        #[inline]
        #[must_use]
        pub fn linearize(&self, state: &#state) -> #runtime::Linearization<#moving, #inputs> {
            #direct::linearize::<#model, #moving, #inputs, #residuals>(#prepared, state)
        }

        /// The gap of each `impact` surface, which is negative beyond it. Pairs of shapes that `collide` are not among them.
        ///
        #[doc = #surface_order]
        #[inline]
        #[must_use]
        pub fn surfaces(&self, state: &#state) -> #vector<f64, #surfaces> {
            #direct::surfaces::<#model, #surfaces>(#prepared, state)
        }

        /// The kinetic, potential and total energy.
        #[inline]
        #[must_use]
        pub fn energy(&self, state: &#state) -> #runtime::Energy {
            #direct::energy::<#model>(#prepared, state)
        }

        /// The value of each `output`, with no contact force.
        #[inline]
        #[must_use]
        pub fn outputs(&self, state: &#state) -> #module::Outputs {
            #direct::outputs::<#model>(#prepared, state, #accelerations, #reads_reactions)
        }

        /// The state after the impact map of the surface with this label. A state that is not approaching it is unchanged.
        ///
        #[doc = #surface_order]
        ///
        /// # Errors
        ///
        /// If the label is unknown, the restitution is out of range, or the mass matrix or the surface is singular.
        #[inline]
        pub fn impact(&self, surface: &str, state: &#state) -> ::core::result::Result<#state, #runtime::Error> {
            #direct::impact::<#model, #n>(#prepared, surface, state)
        }
    }
}

fn comparisons(runtime: &TokenStream, Names { model, state, .. }: &Names) -> TokenStream {
    let (approx, agree) = (quote!(#runtime::approx), quote!(#runtime::__private::direct::states_agree::<#model>));
    quote! {
        impl #approx::AbsDiffEq for #state {
            type Epsilon = f64;

            fn default_epsilon() -> f64 {
                f64::EPSILON
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f64) -> bool {
                #agree(self, other, |left, right| #approx::AbsDiffEq::abs_diff_eq(left, right, epsilon))
            }
        }

        impl #approx::RelativeEq for #state {
            fn default_max_relative() -> f64 {
                f64::EPSILON
            }

            fn relative_eq(&self, other: &Self, epsilon: f64, max_relative: f64) -> bool {
                #agree(self, other, |left, right| #approx::RelativeEq::relative_eq(left, right, epsilon, max_relative))
            }
        }

        impl #approx::UlpsEq for #state {
            fn default_max_ulps() -> u32 {
                <f64 as #approx::UlpsEq>::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: f64, max_ulps: u32) -> bool {
                #agree(self, other, |left, right| #approx::UlpsEq::ulps_eq(left, right, epsilon, max_ulps))
            }
        }
    }
}

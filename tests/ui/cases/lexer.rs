// Rust's lexer refuses these before the macro sees them.
routh::model! {
    pub model Ball {
        param size = 2em;
        coord y = 1;
        kinetic y'^2 / 2;
    }
}

fn main() {}

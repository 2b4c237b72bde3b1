macro_rules! well {
    ($name:ident, $x:ident, $depth:literal, $potential:expr) => {
        routh::model! {
            model $name {
                param depth = $depth;
                coord $x = 1;
                kinetic der($x)^2 / 2;
                potential depth * $potential;
            }
        }
    };
}

well!(Misspelt, x, 2, x^2 + dept);
well!(Quoted, x, "2", x^2);
well!(Reserved, t, 2, t^2);

fn main() {
    well!(Local, x, 2, x.powi(2));
    println!("{}", Local::default().depth);
    println!("{} {} {:?}", Misspelt::default().depth, Quoted::default().start().x, Reserved::default());
}

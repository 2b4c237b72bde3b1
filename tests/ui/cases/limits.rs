routh::model! {
    pub model Long {
        for i in 0..1000000000 { potential i; }
        param k = [0; 1e9];
        output huge = 10^10^10;
        output deep = -(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-(-t))))))))))))))))))))))));
        every 0 { stop; }
    }

    pub model Wide {
        coord q = [0; 6000];
        param after = 1;
    }
}

fn main() {
    println!("{} {}", Long::default().k[5], Wide { after: 2.0 }.start().q[5]);
}

//! The Radau IIA method with seven stages, of order 13 (Hairer and Wanner, *Solving Ordinary Differential Equations II*).

use nalgebra::Complex;

pub const STAGES: usize = 7;

/// The matrix A has one real eigenvalue and three conjugate pairs. Each pair is one mode.
pub const MODES: usize = 4;

/// The zeros of P₇(2c − 1) − P₆(2c − 1), for Legendre's polynomials P.
pub const NODES: [f64; STAGES] = [
    0.029316427159784893,
    0.1480785996684843,
    0.3369846902811543,
    0.5586715187715501,
    0.7692338620300545,
    0.9269456713197411,
    1.0,
];

/// A: row i integrates the polynomial through the stages' rates from 0 to node i.
pub const WEIGHTS: [[f64; STAGES]; STAGES] = [
    [
        0.03754626499392133,
        -0.0140393345564604,
        0.0103527896007423,
        -0.008158322540275011,
        0.006388413879534685,
        -0.004602326779148656,
        0.0018289425614706437,
    ],
    [
        0.08014759651561897,
        0.08106206398589154,
        -0.021237992120711036,
        0.014000291238817119,
        -0.010234185730090163,
        0.0071534651513645905,
        -0.0028126393724067235,
    ],
    [
        0.0720638469418819,
        0.17106835498388662,
        0.10961456404007211,
        -0.024619871728984055,
        0.014760377043950817,
        -0.009575259396791401,
        0.0036726783971383057,
    ],
    [
        0.07570512581982441,
        0.15409015514217114,
        0.2271077366732024,
        0.11747818703702478,
        -0.023810827153044174,
        0.012709985533661206,
        -0.004608844281289633,
    ],
    [
        0.07391234216319184,
        0.16135560761594242,
        0.2068672415521042,
        0.23700711534269422,
        0.10308679353381345,
        -0.018854139152580447,
        0.0058589009748887914,
    ],
    [
        0.07470556205979623,
        0.1583072238724687,
        0.21415342326720002,
        0.21987784703186003,
        0.19875212168063527,
        0.06926550160550914,
        -0.00811600819772829,
    ],
    [
        0.07449423555601031,
        0.15910211573365074,
        0.21235188950297781,
        0.22355491450728324,
        0.19047493682211558,
        0.1196137446126562,
        0.02040816326530612,
    ],
];

/// The real one comes first.
pub const EIGENVALUES: [Complex<f64>; MODES] = [
    Complex::new(0.11189646530003508, 0.0),
    Complex::new(0.10228556649689874, 0.039427496438063536),
    Complex::new(0.07528041181977511, 0.06981960078083331),
    Complex::new(0.03571655826407784, 0.08295315431333161),
];

/// The left eigenvectors.
pub const INTO_MODES: [[Complex<f64>; STAGES]; MODES] = [
    [
        Complex::new(227.51530596268069, 0.0),
        Complex::new(166.64802246760974, 0.0),
        Complex::new(43.26514588452621, 0.0),
        Complex::new(3.623090061341016, 0.0),
        Complex::new(3.572674832938798, 0.0),
        Complex::new(-2.7435563656033675, 0.0),
        Complex::new(1.4514535402547504, 0.0),
    ],
    [
        Complex::new(-149.59312401412606, 46.53825144871765),
        Complex::new(-121.52037268437239, -11.940815528140572),
        Complex::new(-24.388552039018936, -19.639440365406923),
        Complex::new(-1.0193359528709671, -7.19445784274554),
        Complex::new(0.8367801199305425, 1.7552191996996807),
        Complex::new(-0.5436870160285531, -2.4316424427830903),
        Complex::new(0.45096912464804967, 1.1232413647956199),
    ],
    [
        Complex::new(37.33916611751135, -29.178264425953287),
        Complex::new(43.704294489950406, 5.03438697890009),
        Complex::new(2.012079368689999, 15.183194421283336),
        Complex::new(-1.857403157579182, 0.510010432592433),
        Complex::new(-1.7150469929911587, 0.05620875018921248),
        Complex::new(1.3483024048826562, -0.9453204155001889),
        Complex::new(-0.4693463718037731, 0.48582431969157414),
    ],
    [
        Complex::new(-1.503695084725646, 4.220981594160542),
        Complex::new(-5.507933039382886, 0.3252626370287575),
        Complex::new(0.7438997280658282, -3.4703353651849382),
        Complex::new(1.0651940797796413, 1.6025237627989493),
        Complex::new(-0.9080705434087828, -0.5356404717732393),
        Complex::new(0.5671627939475805, 0.1774253745608111),
        Complex::new(-0.20734952297165177, -0.04599274566393277),
    ],
];

/// The right ones, doubled for a pair, so that the real part of their sum undoes [`INTO_MODES`].
pub const FROM_MODES: [[Complex<f64>; STAGES]; MODES] = [
    [
        Complex::new(0.0024435843048706113, 0.0),
        Complex::new(-0.001815339648319317, 0.0),
        Complex::new(0.004605339331161875, 0.0),
        Complex::new(0.017870023342853068, 0.0),
        Complex::new(0.12818100807728391, 0.0),
        Complex::new(0.5200651497488247, 0.0),
        Complex::new(1.0, 0.0),
    ],
    [
        Complex::new(-0.0024772923759057482, -0.005521234961087705),
        Complex::new(-0.00013333270678792677, 0.00637094965033242),
        Complex::new(-0.004704361965886677, 0.0008338155450595125),
        Complex::new(0.0062301423046923505, 0.050233209826877644),
        Complex::new(0.2034354649634303, 0.19009004071209246),
        Complex::new(1.0435038905495306, 0.2561438892710878),
        Complex::new(2.0, 0.0),
    ],
    [
        Complex::new(-0.008110322904662048, 0.00885446550653657),
        Complex::new(0.01683113655311918, -0.0080638991404491),
        Complex::new(-0.017120862123206865, -0.013846425330047818),
        Complex::new(-0.07474248460476891, 0.01647801459701544),
        Complex::new(0.010733522758363541, 0.38642223220252403),
        Complex::new(1.0531484529168986, 0.5510687899792517),
        Complex::new(2.0, 0.0),
    ],
    [
        Complex::new(0.043135102702641544, 0.01756713585028829),
        Complex::new(-0.0762632962688231, -0.04305112118801375),
        Complex::new(0.11479301787876343, 0.11770105841685358),
        Complex::new(-0.0764293871939367, -0.3314736225458877),
        Complex::new(-0.4983484249305274, 0.5471266115973247),
        Complex::new(1.063169298167257, 0.9726456732351458),
        Complex::new(2.0, 0.0),
    ],
];

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;

    #[test]
    fn the_stages_are_of_order_seven_and_the_end_of_order_thirteen() {
        for (stage, weights) in WEIGHTS.iter().enumerate() {
            for order in 1..=if stage + 1 == STAGES { 13 } else { 7 } {
                let sum: f64 = weights.iter().zip(NODES).map(|(weight, node)| weight * node.powi(order - 1)).sum();
                assert_abs_diff_eq!(sum, NODES[stage].powi(order) / f64::from(order), epsilon = 1e-15);
            }
        }
    }

    #[test]
    fn the_modes_diagonalize_the_weights() {
        for (i, j) in (0..STAGES).flat_map(|i| (0..STAGES).map(move |j| (i, j))) {
            let part = |mode: usize| FROM_MODES[mode][i] * INTO_MODES[mode][j];
            let weight: f64 = (0..MODES).map(|mode| (EIGENVALUES[mode] * part(mode)).re).sum();
            assert_abs_diff_eq!(weight, WEIGHTS[i][j], epsilon = 1e-12);
            assert_abs_diff_eq!((0..MODES).map(|mode| part(mode).re).sum::<f64>(), f64::from(i == j), epsilon = 1e-12);
        }
    }
}

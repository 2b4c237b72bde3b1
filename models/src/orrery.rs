//! The solar system.

use routh_cli::Scenario;

/// A Julian year, in seconds.
pub const YEAR: f64 = 365.25 * 86_400.0;

routh::model! {
    const AU = 149597870.7km;

    fn about_z(angle) {
        [[cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0], [0, 0, 1]]
    }

    fn about_x(angle) {
        [[1, 0, 0], [0, cos(angle), -sin(angle)], [0, sin(angle), cos(angle)]]
    }

    /// The position and the velocity on a Kepler orbit about the gravitational parameter `mu`.
    fn on_orbit(elements, mu) {
        let a = elements[0] * AU;
        let e = elements[1];
        let angles = [elements[k] * 1deg for k in 2..6];
        let mean = angles[1] - angles[2];
        // Kepler's equation, by Newton's method.
        let mut anomaly = mean;
        for round in 0..5 {
            anomaly -= (anomaly - e * sin(anomaly) - mean) / (1 - e * cos(anomaly));
        }
        let plane = about_z(angles[3]) * about_x(angles[0]) * about_z(angles[2] - angles[3]);
        let squash = sqrt(1 - e^2);
        let pace = sqrt(mu / a) / (1 - e * cos(anomaly));
        [plane * [cos(anomaly) - e, squash * sin(anomaly), 0] * a, plane * [-sin(anomaly), squash * cos(anomaly), 0] * pace]
    }

    /// The Sun and the eight planets under their mutual gravity, from the first day of 2000.
    pub model Orrery {
        /// JPL's mean elements for J2000: the semi-major axis in au, the eccentricity, and in degrees the inclination, the
        /// mean longitude, the longitude of perihelion and that of the ascending node.
        const ELEMENTS = [
            [0.38709927, 0.20563593, 7.00497902, 252.25032350, 77.45779628, 48.33076593],
            [0.72333566, 0.00677672, 3.39467605, 181.97909950, 131.60246718, 76.67984255],
            [1.00000261, 0.01671123, -0.00001531, 100.46457166, 102.93768193, 0],
            [1.52371034, 0.09339410, 1.84969142, -4.55343205, -23.94362959, 49.55953891],
            [5.20288700, 0.04838624, 1.30439695, 34.39644051, 14.72847983, 100.47390909],
            [9.53667594, 0.05386179, 2.48599187, 49.95424423, 92.59887831, 113.66242448],
            [19.18916464, 0.04725744, 0.77263783, 313.23810451, 170.95427630, 74.01692503],
            [30.06992276, 0.00859048, 1.77004347, -55.12002969, 44.96476227, 131.78422574],
        ];
        const NAMES = ["Sun", "Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"];
        const COLORS = ["gold", "gray", "tan", "#4aa3df", "#d9543b", "orange", "#c9b458", "#4fc3c7", "#5571e0"];

        /// The constant of gravitation.
        param G: N*m^2/kg^2 = 6.6743e-11;
        /// The Sun, and then the planets from Mercury outward. The Moon is counted with the Earth.
        param mass: kg = [1.98841e30, 3.301e23, 4.8673e24, 6.0456e24, 6.417e23, 1.89852e27, 5.6846e26, 8.682e25, 1.0243e26];
        /// Where each is, from the barycentre, with the ecliptic as the x-y plane.
        coord p: m = [[0; 3]; 9];

        for i in 0..9 {
            require mass[i] > 0;
            kinetic mass[i] * norm(der(p[i]))^2 / 2;
            for j in 0..i {
                potential -G * mass[i] * mass[j] / norm(p[i] - p[j]);
            }
            let size = if i == 0 { 0.05 } else { 0.03 * ELEMENTS[i - 1][0] };
            let trail = if i == 0 { 0 } else { 2.4e7 * ELEMENTS[i - 1][0]^1.5 };
            draw disc(size * AU) { at: [p[i][0], p[i][1]], color: COLORS[i], trail }
            draw text(NAMES[i]) { at: [p[i][0], p[i][1] + (1.8 * size + 0.04) * AU], color: COLORS[i] }
        }

        // Each planet orbits the barycentre of all that is within its orbit.
        let mut starts = [[[0; 3]; 2]; 9];
        let mut centre = starts[0];
        for i in 1..9 {
            let within = sum(mass[j] for j in 0..=i);
            let orbit = on_orbit(ELEMENTS[i - 1], G * within);
            starts[i] = centre + orbit;
            centre += orbit * mass[i] / within;
        }
        for i in 0..9 {
            start p[i] = starts[i][0] - centre[0];
            start der(p[i]) = starts[i][1] - centre[1];
        }

        for i in 1..9 {
            /// Each planet's distance from the Sun, in au.
            output distance[i - 1] = norm(p[i] - p[0]) / AU;
        }
    }
}

/// A year of Neptune, and one of the Earth.
pub fn scenarios() -> Vec<Scenario<Orrery>> {
    vec![
        Scenario::new("neptune-year", "165 years, in which Neptune goes round once.").until(165.0 * YEAR),
        Scenario::new("earth-year", "One year.").until(YEAR),
    ]
}

//! One spectrum in every format: 290.5 s live, 300 s real, and 24 keV at channel 10.

pub const COUNTS: [u32; 20] = [0, 0, 7, 0, 0, 0, 2, 30, 250, 911, 1200, 870, 260, 41, 9, 0, 5, 3, 4, 1];
pub const CNF_COUNTS: usize = 0x800 + 512;

pub fn all() -> Vec<(&'static str, Vec<u8>)> {
    let tka = format!("290.5\n300\n{}\n", joined(&COUNTS[2..], "\n"));
    let texts = [
        ("tka", tka),
        ("spe", spe()),
        ("mca", mca()),
        ("n42 of 2006", n42_2006(POLYNOMIAL_2006, "")),
        ("n42 of 2012", n42_2012("<CoefficientValues>-2 2.5 0.01</CoefficientValues>")),
        ("radiacode", radiacode()),
        ("npes", npes()),
        ("table", table()),
    ];
    let texts = texts.map(|(format, text)| (format, text.into_bytes()));
    texts.into_iter().chain([("chn", chn()), ("cnf", cnf(0x30))]).collect()
}

pub fn joined(items: &[impl ToString], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

pub fn put(mut file: Vec<u8>, at: usize, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    file[at..at + bytes.as_ref().len()].copy_from_slice(bytes.as_ref());
    file
}

pub fn spe() -> String {
    format!(
        "$SPEC_ID:\nRock\n$ODD:\n1 2\n$MEAS_TIM:\n290.5 300\n$DATA:\n0 19\n{}\n$ROI:\n1\n7 13\n\
         $ENER_FIT:\n-1.5 2.6\n$MCA_CAL:\n3\n-2.0E+000 2.5E+000 1.0E-002 keV\n$SHAPE_CAL:\n2\n3 0.1\n",
        joined(&COUNTS, "\n")
    )
}

pub fn mca() -> String {
    format!(
        "<<PMCA SPECTRUM>>\nDESCRIPTION - Rock\nGAIN - 3\nLIVE_MODE - 0\nLIVE_TIME - 290.5\nREAL_TIME - 300.0\n\
         <<CALIBRATION>>\nLABEL - Channel\n5 12\n15 36\n<<ROI>>\n7 13\n<<DATA>>\n{}\n<<END>>\n\
         <<DP5 CONFIGURATION>>\nGAIN=60.0;\n",
        joined(&COUNTS, "\n")
    )
}

pub fn chn() -> Vec<u8> {
    let mut file = put(vec![0; 32], 0, (-1_i16).to_le_bytes());
    file = put(file, 8, [15_000_u32, 14_525].map(u32::to_le_bytes).concat());
    file = put(file, 30, 20_u16.to_le_bytes());
    let mut trailer = put(vec![0; 512], 0, (-102_i16).to_le_bytes());
    trailer = put(trailer, 4, [-2.0, 2.5, 0.01].map(f32::to_le_bytes).concat());
    [file, COUNTS.map(u32::to_le_bytes).concat(), put(trailer, 320, b"\x04Rocks")].concat()
}

/// It says that its calibration has the offset 0x30, and puts it at the one given.
pub fn cnf(offset: usize) -> Vec<u8> {
    const PARAMETERS: usize = 0x200;
    let mut file = vec![0; CNF_COUNTS + 4 * 256];
    for (entry, id, at) in [(0x70, 0x12000_u32, PARAMETERS as u32), (0xA0, 0x12005, 0x800)] {
        file = put(put(file, entry, id.to_le_bytes()), entry + 10, at.to_le_bytes());
    }
    file = put(file, PARAMETERS + 0x22, [0x30_u16, 0x200].map(u16::to_le_bytes).concat());
    file = put(file, PARAMETERS + 0xBA, [1]);
    file = put(
        file,
        PARAMETERS + 48 + 0x209,
        [-3_000_000_000_i64, -2_905_000_000].map(i64::to_le_bytes).concat(),
    );
    let dec = |term: f32| (4.0 * term).to_bits().rotate_left(16).to_le_bytes();
    file = put(file, PARAMETERS + 48 + 0x44 + offset, [-2.0, 2.5, 0.01].map(dec).concat());
    put(file, CNF_COUNTS, COUNTS.map(u32::to_le_bytes).concat())
}

pub const POLYNOMIAL_2006: &str = r#"<Calibration Type="Energy" ID="en" EnergyUnits="keV">
    <Equation Model="Polynomial"><Coefficients>-2 2.5 0.01</Coefficients></Equation></Calibration>"#;
pub const RUNS: &str = "0 2 7 0 3 2 30 250 911 1200 870 260 41 9 0 1 5 3 4 1";

pub fn n42_2006(inside: &str, outside: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<N42InstrumentData><Measurement><DetectorData><SampleRealTime>PT5M</SampleRealTime>
  <Spectrum Detector="A1" CalibrationIDs="shape en"><LiveTime>PT4M50.5S</LiveTime>
    <Calibration Type="FWHM"><Equation Model="Polynomial"><Coefficients>6 1</Coefficients></Equation></Calibration>
    {inside}<ChannelData Compression="CountedZeroes">{RUNS}</ChannelData></Spectrum>
  <Spectrum Detector="N1"><ChannelData>12</ChannelData></Spectrum>
</DetectorData></Measurement>{outside}</N42InstrumentData>"#
    )
}

pub fn n42_2012(calibration: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<n42:RadInstrumentData>
  <n42:EnergyCalibration id="other"><CoefficientValues>0 9</CoefficientValues></n42:EnergyCalibration>
  <n42:EnergyCalibration id="ours">{calibration}</n42:EnergyCalibration>
  <RadMeasurement><MeasurementClassCode>Foreground</MeasurementClassCode>
    <Spectrum energyCalibrationReference="ours"><LiveTimeDuration>PT290.500S</LiveTimeDuration>
      <ChannelData compressionCode="None">{}</ChannelData></Spectrum>
    <RealTimeDuration>P0Y0M0DT0H5M0S</RealTimeDuration>
  </RadMeasurement><DHS:InterSpec/>
</n42:RadInstrumentData>"#,
        joined(&COUNTS, " ")
    )
}

pub fn radiacode() -> String {
    let body = format!(
        "<NumberOfChannels>20</NumberOfChannels><MeasurementTime>300</MeasurementTime><EnergyCalibration>\n\
         <Coefficients><Coefficient>-2</Coefficient><Coefficient>2.5</Coefficient><Coefficient>1E-2</Coefficient>\
         </Coefficients></EnergyCalibration>\n<Spectrum><DataPoint>{}</DataPoint></Spectrum>",
        joined(&COUNTS, "</DataPoint>\n<DataPoint>")
    );
    format!(
        "<ResultDataFile><ResultDataList><ResultData><SampleInfo><Name>Rock &amp; <![CDATA[<roll>]]></Name>\
         </SampleInfo><EnergySpectrum>{body}</EnergySpectrum><BackgroundEnergySpectrum>{body}\
         </BackgroundEnergySpectrum></ResultData></ResultDataList></ResultDataFile>"
    )
}

pub fn npes() -> String {
    let body = format!(
        r#"{{"numberOfChannels": 20, "measurementTime": 300, "spectrum": [{}],
            "energyCalibration": {{"polynomialOrder": 2, "coefficients": [-2, 2.5, 0.01]}}}}"#,
        joined(&COUNTS, ",")
    );
    format!(
        r#"{{"schemaVersion": "NPESv1", "sampleInfo": {{"name": "Rock"}},
            "resultData": {{"energySpectrum": {body}, "backgroundEnergySpectrum": {body}}}}}"#
    )
}

pub fn table() -> String {
    let top =
        "Preset Live Time:,600\nElapsed Live Time:,290.5\nElapsed Real Time:,300\n\nChan,Energy,Counts\n";
    top.to_owned() + &rows(|channel, count| format!("{channel},{:.1},{count}", 2.4 * channel as f64))
}

pub fn rows(row: impl Fn(usize, u32) -> String) -> String {
    COUNTS.iter().enumerate().map(|(channel, &count)| row(channel, count) + "\n").collect()
}

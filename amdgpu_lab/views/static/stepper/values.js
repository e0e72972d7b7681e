// Numbers and lane masks as text. A value is a list of 32-bit words: one for a scalar, one per
// lane for a vector, and null where it is undefined.

const word = new DataView(new ArrayBuffer(8));

function asFloat(bits) {
  word.setUint32(0, bits);
  return floatText(word.getFloat32(0));
}

function asHalf(bits) {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return floatText(fraction ? NaN : sign * Infinity);
  return floatText(sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25), 5);
}

/** A bfloat16 is the upper half of a float. */
function asBfloat(bits) {
  word.setUint32(0, bits << 16);
  return floatText(word.getFloat32(0), 4);
}

const low = (asText) => (bits) => asText(bits & 0xffff);
const high = (asText) => (bits) => asText(bits >>> 16);
const both = (asText) => (bits) => `${low(asText)(bits)}|${high(asText)(bits)}`;

export function asDouble(low, high) {
  if (low === null || high === null) return "?";
  word.setUint32(0, high);
  word.setUint32(4, low);
  return floatText(word.getFloat64(0));
}

function floatText(value, digits = 6) {
  if (Object.is(value, -0)) return "-0.0";
  const size = Math.abs(value);
  const isExtreme = Number.isFinite(size) && size > 0 && (size < 1e-3 || size >= 1e6);
  if (isExtreme) return value.toExponential(3);
  const rounded = Number(value.toPrecision(digits));
  return Number.isInteger(rounded) ? `${rounded}.0` : `${rounded}`;
}

export const FORMATS = {
  auto: (bits) => (Math.abs(bits | 0) < 100000 ? FORMATS.decimal(bits) : FORMATS.hex(bits)),
  decimal: (bits) => `${bits | 0}`,
  unsigned: (bits) => `${bits}`,
  hex: (bits) => `0x${bits.toString(16)}`,
  float: asFloat,
  half: both(asHalf),
  bfloat: both(asBfloat),
};

// An instruction can read or write one half of a register. These are named as in readings.py.
const READINGS = {
  ...FORMATS,
  "half.low": low(asHalf),
  "half.high": high(asHalf),
  "bfloat.low": low(asBfloat),
  "bfloat.high": high(asBfloat),
};

export function formatted(bits, format) {
  return bits === null || bits === undefined ? "?" : READINGS[format](bits);
}

/** Whether each lane is set in a mask written in hexadecimal. */
export function lanesOf(mask, count) {
  const bits = BigInt(mask);
  return Array.from({ length: count }, (_, lane) => Boolean((bits >> BigInt(lane)) & 1n));
}

/** "lanes 0-3, 8", from one boolean per lane. */
export function lanesInWords(isSet) {
  const runs = [];
  isSet.forEach((set, lane) => {
    if (set && isSet[lane - 1]) runs.at(-1)[1] = lane;
    else if (set) runs.push([lane]);
  });
  const noun = isSet.filter(Boolean).length === 1 ? "lane" : "lanes";
  return runs.length ? `${noun} ${runs.map((run) => run.join("-")).join(", ")}` : "no lanes";
}

/** Each lane's bit of an operand that is a lane mask. */
export function maskIn(values, operand, count) {
  return Array.from({ length: count }, (_, lane) => {
    const bits = values[operand.keys[lane >> 5]]?.[0] ?? null;
    return bits === null ? null : Boolean((bits >>> (lane & 31)) & 1);
  });
}

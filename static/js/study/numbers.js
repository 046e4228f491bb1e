// Reading a number as it was typed, in any script and with either decimal mark.
import { text } from "./config.js";

const MOST_DIGITS = 15; // more would not be stored as typed
const SIGNS = { "−": "-", "–": "-", "－": "-", "＋": "+", "，": ",", "．": "." };
const ARABIC_DECIMAL_MARK = "٫";

// Unicode keeps each script's digits in a run, from zero up.
function digitValue(digit) {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before += 1;
  return before % 10;
}

export const plainDigits = (typed) => typed.trim().replace(/\p{Nd}/gu, digitValue);

const decimalMark = (locale) => (1.5).toLocaleString(locale, { numberingSystem: "latn" })[1];

// 1,234 is a fraction only if the study's language and the browser's agree that it is.
function mayBeThousands(whole, mark, fraction) {
  if (!/^[1-9]\d{0,2}$/.test(whole) || fraction.length !== 3) return false;
  const locales = [document.documentElement.lang, navigator.language];
  return mark !== ARABIC_DECIMAL_MARK && locales.some((locale) => decimalMark(locale) !== mark);
}

// Returns the `value`, or the `fault` to show.
export function readNumber(typed) {
  const plain = plainDigits(typed).replace(/./g, (sign) => SIGNS[sign] ?? sign);
  const [, sign, whole, mark, fraction = ""] = plain.match(/^([+-]?)(\d*)(?:([.,٫])(\d*))?$/) ?? [];
  if (!(whole || fraction)) return { fault: text("number_unreadable") };
  if ((whole + fraction).replace(/^0+/, "").length > MOST_DIGITS)
    return { fault: text("number_too_long", { digits: MOST_DIGITS }) };
  if (mayBeThousands(whole, mark, fraction)) {
    const readings = { whole: sign + whole + fraction, fraction: `${plain}0` };
    return { fault: text("number_ambiguous", readings) };
  }
  return { value: Number(`${sign}0${whole}.${fraction}0`) };
}

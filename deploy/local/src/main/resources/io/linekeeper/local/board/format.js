// Times, counts and prices as the page writes them.

function times(options) {
  const format = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit", ...options });
  return (ms) => (ms > 0 && !isNaN(new Date(ms)) ? format.format(ms) : "");
}

export const timeOfDay = times({ second: "2-digit" });
export const timeWithZone = times({ second: "2-digit", timeZoneName: "short" });
export const dateAndTime = times({ day: "numeric", month: "short", second: "2-digit", timeZoneName: "short" });
export const dayAndTime = times({ weekday: "short", day: "numeric", month: "short" });

export const count = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 }).format;

export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function age(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86400)} d`;
}

/** The provider's own digits, with a sign as wide as a digit. */
export function signed(digits) {
  return Number(digits) > 0 && !digits.startsWith("+") ? `+${digits}` : digits.replace(/^-/, "−");
}

export const sentences = (...parts) => parts.filter(Boolean).join(" ");

export const joined = (...parts) => parts.filter(Boolean).join(" · ");

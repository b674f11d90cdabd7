export function money(cents) {
  return "$" + (cents / 100).toFixed(2);
}

export function total(price, count) {
  const discount = count >= 10 ? 0.9 : 1;
  return Math.round(price * count * discount);
}

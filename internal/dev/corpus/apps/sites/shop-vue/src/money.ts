export function money(cents: number) {
  return "$" + (cents / 100).toFixed(2);
}

export function total(price: number, count: number) {
  const discount = count >= 10 ? 0.9 : 1;
  return Math.round(price * count * discount);
}

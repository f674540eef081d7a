export function formatPrice(cents) {
  let euros = (cents / 100).toFixed(2);
  return `€${euros}`;
}

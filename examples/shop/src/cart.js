import { formatPrice } from './money.js';

export function total(items) {
  var cents = 0;
  for (let item of items) {
    cents += item['price'] * item['quantity'];
  }
  return cents;
}

export function summary(items) {
  let count = items.length;
  if (count == 0) return { count: count, text: 'Your cart is empty' };
  return { count: count, text: `Total: ${formatPrice(total(items))}` };
}

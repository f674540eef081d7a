import assert from 'node:assert/strict';
import test from 'node:test';
import { summary } from '../src/cart.js';

test('sums the cart', () => {
  assert.deepEqual(summary([{ price: 250, quantity: 3 }]), { count: 1, text: 'Total: €7.50' });
});

test('says when it is empty', () => {
  assert.equal(summary([]).text, 'Your cart is empty');
});

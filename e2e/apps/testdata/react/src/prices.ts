export interface Item {
  name: string;
  price: number;
  coupon?: { percent: number };
}

export const items: Item[] = [
  { name: "Kettle", price: 30, coupon: { percent: 10 } },
  { name: "Teapot", price: 20 },
];

/** Crashes on an item that has no coupon. */
export function discounted(item: Item): number {
  const coupon = item.coupon as { percent: number };
  return item.price * (1 - coupon.percent / 100);
}

import { Product } from "./Product.tsx";
import { items } from "./prices.ts";

export function App() {
  return (
    <main>
      <h1>Shop</h1>
      {items.map((item) => (
        <Product key={item.name} item={item} />
      ))}
    </main>
  );
}

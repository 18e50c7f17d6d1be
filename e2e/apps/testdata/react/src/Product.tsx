import { useState } from "react";
import "./product.css";
import { discounted, type Item } from "./prices.ts";

export function Product({ item }: { item: Item }) {
  const [paid, setPaid] = useState(0);

  function buy() {
    console.log("buying", { item });
    setPaid(discounted(item));
  }

  return (
    <section className="product">
      <h2>{item.name}</h2>
      <button type="button" className="buy" id={item.name} onClick={buy}>
        Buy {item.name}
      </button>
      {paid > 0 && <p>Paid {paid}</p>}
    </section>
  );
}

import { money } from "../lib/money";
import { products } from "../lib/products";

export default function Shop() {
  return products.map((product) => (
    <p className="card" key={product.id}>
      {product.name} costs {money(product.price)}
    </p>
  ));
}

import Link from "next/link";
import "./style.css";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/">Shop</Link>
          <Link href="/cart">Cart</Link>
          <Link href="/help">Help</Link>
        </nav>
        <main>{children}</main>
      </body>
    </html>
  );
}

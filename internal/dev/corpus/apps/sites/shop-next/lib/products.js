export const products = [
  { id: 1, name: "Kettle", price: 1200 },
  { id: 2, name: "Teapot", price: 2450 },
];

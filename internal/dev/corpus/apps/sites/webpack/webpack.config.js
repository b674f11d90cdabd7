import HtmlWebpackPlugin from "html-webpack-plugin";

const jsc = { parser: { syntax: "ecmascript", jsx: true }, target: "es2022", transform: { react: { runtime: "automatic", development: true } } };

export default {
  mode: "development",
  devtool: "eval-source-map",
  entry: "./src/index.jsx",
  module: { rules: [{ test: /\.jsx$/, loader: "swc-loader", options: { jsc } }] },
  plugins: [new HtmlWebpackPlugin({ template: "index.html" })],
};

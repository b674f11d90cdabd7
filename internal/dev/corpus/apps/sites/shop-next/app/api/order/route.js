export async function POST(request) {
  const { count } = await request.json();
  return Response.json({ count }, { status: count > 0 ? 200 : 400 });
}

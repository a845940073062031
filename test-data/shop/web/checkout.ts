export async function checkOut(id: number): Promise<void> {
  await fetch(`/orders/${id}/pay`, { method: "POST" });
}

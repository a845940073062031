from celery import shared_task


@shared_task
def send_receipt(order_id: int) -> None:
    print(f"Order {order_id} is paid")

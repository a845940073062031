from fastapi import APIRouter, Depends, FastAPI

from receipts import send_receipt
from users import signed_in

router = APIRouter(prefix="/orders", dependencies=[Depends(signed_in)])


@router.post("/{order_id}/pay")
def pay(order_id: int) -> None:
    send_receipt.delay(order_id)


@router.delete("/{order_id}")
def cancel(order_id: int) -> None:
    print(f"Order {order_id} is cancelled")


app = FastAPI()
app.include_router(router)

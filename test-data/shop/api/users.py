from fastapi import Header


def signed_in(authorization: str = Header()) -> str:
    return authorization

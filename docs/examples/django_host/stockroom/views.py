from django.db import transaction
from django.http import JsonResponse
from django.views.decorators.http import require_POST

from stockroom.assistant import assistant
from storeops import InvalidInput, StorageError


@transaction.non_atomic_requests  # Each write commits by itself, before the reply says that it was made.
@require_POST
def chat(request, branch):
    if not request.user.is_authenticated:
        return JsonResponse({"detail": "Sign in first."}, status=401)
    ids = {name: request.POST.get(name) or None for name in ("conversation_id", "request_id", "confirmation_id")}
    try:
        reply = assistant().handle(request.POST.get("text", ""), user_id=request.user.username, store_id=branch, **ids)
    except InvalidInput as error:
        return JsonResponse({"detail": str(error)}, status=400)
    except StorageError as error:
        return JsonResponse({"detail": error.for_staff}, status=503)
    return JsonResponse(reply.model_dump(mode="json"))

import amdgpu_lab as lab

predict_iterations = [(6, "lane 63"), (64, "not go round 64 times")]
choose_inputs = [
    ([0] + [1] * 62 + [0], "serve [2, 62]"),
    ([1] * 62 + [0, 2], "serve [62, 1, 1]"),
    ([0, 1, 2], "64 numbers"),
]
peak_vgprs = [
    (lambda function: lab.pressure(function).sgpr.max(), "needs 6 VGPRs"),
    (lambda function: 6, "scale_add"),
    (lambda function: lab.pressure(function).vgprs, "AttributeError"),
]
